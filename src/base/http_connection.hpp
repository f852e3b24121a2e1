// One libcurl handle, which keeps its connection open between requests.
#pragma once
#include <memory>
#include <string>

#include "base/error.hpp"
#include "base/http.hpp"

namespace homeroom::http {

// No reply came, for a reason that often passes.
struct Interrupted : Error {
  using Error::Error;
};

class Connection {
 public:
  Connection();
  // One request and its reply, with no redirect and no retry. An empty token sends none.
  Response exchange(const Url& url, const std::string& token, const Request& request);

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace homeroom::http
