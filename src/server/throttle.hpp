// Limits how often, and how many at once, each client may ask.
#pragma once
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/cancellation.hpp"

namespace homeroom::server {

struct TooManyRequests : Error {
  TooManyRequests(const std::string& cause, std::int64_t seconds_to_wait)
      : Error{Code::over_quota, {cause, "Wait a moment, then try again."}},
        seconds{seconds_to_wait} {}
  std::int64_t seconds;
};

// Thread-safe.
class Throttle {
 public:
  using Ticket = std::shared_ptr<void>;  // the request is under way for as long as this is held

  Throttle(std::size_t per_minute, std::size_t at_once)
      : per_minute_{static_cast<double>(per_minute)}, at_once_{at_once} {}
  // Throws TooManyRequests.
  Ticket admit(const std::string& client);

 private:
  struct Client {
    double allowance;  // a minute's worth at most
    SteadyClock::time_point seen_at;
    std::size_t under_way = 0;
  };

  double per_minute_;
  std::size_t at_once_;
  std::mutex mutex_;
  std::map<std::string, Client> clients_;
  SteadyClock::time_point swept_at_;
};

}  // namespace homeroom::server
