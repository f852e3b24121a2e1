// A client of one MCP server over Streamable HTTP, in whichever era the server speaks.
#pragma once
#include "base/http.hpp"
#include "services/mcp/tool_source.hpp"

namespace homeroom::mcp {

struct Address {
  Url url;
  std::vector<std::string> headers;
  bool must_be_public = false;
  Cancellation cancellation;  // for all that the client does
};
// HTTPS, or plain HTTP on loopback.
Url server_url(std::string_view text);

// Not thread-safe.
class Client final : public ToolSource {
 public:
  Client(http::Client& http, Address address) : http_{http}, address_{std::move(address)} {}
  ~Client() override;

  const std::string& version();
  json::array tools() override;
  json::value call(const json::value& tool, const json::object& arguments) override;

 private:
  struct Reply {
    int status = 0;
    json::value message;  // null if it was not the answer to our request
  };
  bool is_modern();
  void initialize();
  json::value ask(const std::string& method, const json::object& params,
                  const std::vector<std::string>& headers = {});
  Reply post(const std::string& method, json::object params, std::vector<std::string> headers = {});
  http::Request request(const char* method, std::vector<std::string> headers) const;
  json::value result_of(const Reply& reply, const std::string& method) const;

  http::Client& http_;
  Address address_;
  std::string version_;
  std::optional<std::string> session_;
  std::int64_t last_id_ = 0;
};

}  // namespace homeroom::mcp
