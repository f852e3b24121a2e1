// Decides who may use the server.
#pragma once
#include <map>
#include <optional>
#include <string>

#include "server/options.hpp"

namespace homeroom::server {

using Headers = std::map<std::string, std::string>;  // names in lower case

struct Refusal {
  int status;
  std::string detail;
};

// Any web page can open a socket to localhost, and a proxy makes a stranger look local.
std::optional<Refusal> refusal_of(const Headers& headers, const Options& options);

}  // namespace homeroom::server
