// Turns an HTTP request into its response. It knows nothing of sockets.
#pragma once
#include "core/context.hpp"
#include "server/log.hpp"
#include "server/metrics.hpp"
#include "server/routes.hpp"
#include "server/throttle.hpp"

namespace homeroom::server {

// One request, on its way.
struct Exchange {
  Request request;
  SteadyClock::time_point started_at = SteadyClock::now();
  const Handler* route = nullptr;
  std::optional<Context> caller;
  Throttle::Ticket ticket;
  std::optional<Response> response;  // once it is set, the later stages do nothing
};

// Thread-safe. The stages are in order.
class Api {
 public:
  Api(Context& context, const Options& options, Log& log);

  // Finds the route, and answers what needs no more than the headers. Never blocks.
  void screen(Exchange& exchange);
  // Finds who is asking. It may come before the body is read, and may block.
  void admit(Exchange& exchange);
  // May block.
  void answer(Exchange& exchange);
  // Adds the headers that every response has, and records it. Never blocks.
  void finish(Exchange& exchange);

 private:
  Context context_;
  const Options& options_;
  Log& log_;
  Metrics metrics_;
  Throttle users_;
  Throttle logins_;
};

Response response_to(const std::exception& failure, const Context& caller, const Handler* route);

}  // namespace homeroom::server
