// Smithery's registry of MCP servers, and its connections to them, over REST.
#pragma once
#include "base/http.hpp"
#include "services/mcp/tool_source.hpp"

namespace homeroom::smithery {

struct Service {
  http::Endpoint registry;
  http::Endpoint connections;
  std::optional<std::string> name_space;  // the account's first by default
  Cancellation cancellation;
  bool is_callers_own = true;  // or else the caller may not be sent to set a connection up
};

struct Server {
  std::string qualified_name;
  std::string display_name;
  std::string description;
  double uses = 0;
  bool is_verified = false;

  std::string url() const { return "https://server.smithery.ai/" + qualified_name; }
};

struct Search {
  std::string term;
  std::int64_t most;
  bool verified_only;
};
std::vector<Server> search(http::Client& http, const Service& service, const Search& wanted);

// With a server's qualified name it is made if need be; without one it must exist.
std::unique_ptr<mcp::ToolSource> connect(http::Client& http, const Service& service,
                                         const std::string& connection_id,
                                         const std::optional<std::string>& server);

}  // namespace homeroom::smithery
