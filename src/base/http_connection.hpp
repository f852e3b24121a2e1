// One libcurl handle, which keeps its connection open between requests.
#pragma once
#include <atomic>
#include <memory>
#include <string>

#include "base/error.hpp"
#include "base/http.hpp"

namespace homeroom::http {

// No reply came, for a reason that often passes.
struct Interrupted : Error {
  using Error::Error;
};

// No connection was made, so nothing was sent.
struct Unreachable : Error {
  using Error::Error;
};

// When an origin last sent anything, on any connection.
using LastHeard = std::atomic<SteadyClock::time_point>;

class Connection {
 public:
  explicit Connection(LastHeard& origin);
  // One request and its reply, with no redirect and no retry. The token's header may be empty.
  Response exchange(const Url& url, const std::string& token_header, const Request& request);

 private:
  LastHeard& origin_;
  std::shared_ptr<void> driver_;  // a multi handle, whose wait another thread can end
  std::shared_ptr<void> handle_;
};

}  // namespace homeroom::http
