#include "services/mcp/client.hpp"

#include <fmt/core.h>

#include "base/event_stream.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "services/mcp/header_marks.hpp"
#include "services/mcp/protocol.hpp"

namespace homeroom::mcp {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_tools = 2'000;

// Ends the transfer, since a server may keep its stream open after it has answered.
struct Answered {
  json::value message;
};

json::object client_info() { return {{"name", "homeroom"}, {"version", version()}}; }

bool lists_modern_version(const json::array& versions) {
  return std::ranges::count(versions, json::value(modern_version)) > 0;
}

Error failure(const Url& url, const std::string& what) {
  return {Code::unavailable,
          {fmt::format("The MCP server at {} {}", url.origin, what),
           "Check its address, and that it speaks MCP over Streamable HTTP."}};
}

}  // namespace

Url server_url(std::string_view text) {
  const auto url = Url::parse(text);
  if (url && (url->is_https() || url->is_loopback())) return *url;
  throw Error{Code::usage,
              {"The MCP server's address is not an HTTPS address",
               "Write it like https://agent.example.edu/mcp. Plain HTTP is for loopback only."}};
}

Client::~Client() {
  if (!session_) return;
  try {
    http::Request farewell = request("DELETE", {});
    farewell.cancellation.deadline = deadline_after(1s);
    http_.send({.url = address_.url, .connections = http::unthrottled}, farewell);
  } catch (const std::exception&) {
    return;  // the session lapses by itself
  }
}

http::Request Client::request(const char* method, std::vector<std::string> headers) const {
  headers.insert(headers.end(), address_.headers.begin(), address_.headers.end());
  headers.emplace_back("Accept: application/json, text/event-stream");
  if (!version_.empty()) headers.push_back("MCP-Protocol-Version: " + version_);
  if (session_) headers.push_back("Mcp-Session-Id: " + *session_);
  return {.method = method,
          .url = address_.url.text,
          .headers = std::move(headers),
          .most_bytes = limits::agent_reply_bytes,
          .safe_to_repeat = false,
          .most_silence = 1h,
          .most_time = 1h,
          .cancellation = address_.cancellation,
          .public_hosts_only = address_.must_be_public};
}

Client::Reply Client::post(const std::string& method, json::object params,
                           std::vector<std::string> headers) {
  if (version_ == modern_version) {
    params["_meta"] = {{version_key, modern_version},
                       {capabilities_key, json::object{}},
                       {"io.modelcontextprotocol/clientInfo", client_info()}};
    headers.push_back("Mcp-Method: " + method);
    if (params.contains("name"))
      headers.push_back("Mcp-Name: " + to_header_value(params["name"].as_string()));
  }
  json::object message{{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}};
  if (!method.starts_with("notifications/")) message["id"] = ++last_id_;

  const auto take = [&](std::string_view text) {
    json::value reply = parse_json(text).value_or(nullptr);
    const json::value& id = value_at(reply, "/id");
    if (value_at(reply, "/error").is_object()
            ? id == last_id_ || id.is_null()
            : id == last_id_ && value_at(reply, "/result").is_object())
      throw Answered{std::move(reply)};
  };
  Reply reply;
  http::EventStream events;
  http::Request sent = request("POST", std::move(headers));
  sent.json_body = compact_json(message);
  sent.on_body = [&](const http::Response& so_far, std::size_t) {
    reply.status = so_far.status;
    if (method == "initialize") session_ = so_far.header("mcp-session-id");
    if (http::is_event_stream(so_far)) events.read(so_far.body, take);
  };
  try {
    const http::Response response =
        http_.send({.url = address_.url, .connections = http::unthrottled}, sent);
    reply.status = response.status;
    http::is_event_stream(response) ? events.read_to_end(response.body, take) : take(response.body);
  } catch (Answered& answered) {
    reply.message = std::move(answered.message);
  } catch (const Cancelled&) {
    throw Error{Code::unavailable,
                {compose("The MCP server at {} did not answer in time", address_.url.origin),
                 "Try again. Or raise {HOMEROOM_DELEGATION_SECONDS}."}};
  }
  return reply;
}

json::value Client::result_of(const Reply& reply, const std::string& method) const {
  const json::value& result = value_at(reply.message, "/result");
  if (string_at(result, "/resultType") == "input_required")
    throw failure(address_.url, "wants input that Homeroom cannot give");
  if (result.is_object()) return result;
  if (reply.status == 401 || reply.status == 403)
    throw failure(address_.url, "wants a sign-in that Homeroom does not have");
  if (reply.message.is_null())
    throw failure(address_.url,
                  fmt::format("gave no answer to {} (HTTP {})", method, reply.status));
  throw failure(address_.url,
                fmt::format("refused {}: {}", method,
                            shorten(one_line(string_at(reply.message, "/error/message")), 300)));
}

bool Client::is_modern() {
  version_ = modern_version;
  Reply reply = post("server/discover", {});
  if (lists_modern_version(array_at(reply.message, "/error/data/supported")))
    reply = post("server/discover", {});
  const json::value& code = value_at(reply.message, "/error/code");
  if (code == int{header_mismatch} || code == int{missing_capability})
    result_of(reply, "server/discover");
  return lists_modern_version(array_at(reply.message, "/result/supportedVersions"));
}

void Client::initialize() {
  version_.clear();
  session_.reset();
  const std::string offered =
      string_at(result_of(post("initialize", {{"protocolVersion", legacy_versions.front()},
                                              {"capabilities", json::object{}},
                                              {"clientInfo", client_info()}}),
                          "initialize"),
                "/protocolVersion");
  if (!is_legacy_version(offered))
    throw failure(address_.url, "speaks a version of the protocol that Homeroom does not know");
  version_ = offered;
  post("notifications/initialized", {});
}

const std::string& Client::version() {
  if (version_.empty() && !is_modern()) initialize();
  return version_;
}

json::value Client::ask(const std::string& method, const json::object& params,
                        const std::vector<std::string>& headers) {
  version();
  Reply reply = post(method, params, headers);
  // A server that has forgotten the session did nothing with the request.
  if (reply.status == 404 && session_) {
    initialize();
    reply = post(method, params, headers);
  }
  return result_of(reply, method);
}

json::array Client::tools() {
  json::array tools;
  json::object params;
  for (std::size_t page = 0; page < limits::list_pages && tools.size() <= most_tools; ++page) {
    const json::value result = ask("tools/list", params);
    for (const json::value& tool : array_at(result, "/tools")) {
      if (version_ != modern_version || marked_headers(tool, nullptr)) tools.push_back(tool);
    }
    if (string_at(result, "/nextCursor").empty()) return tools;
    params["cursor"] = string_at(result, "/nextCursor");
  }
  throw failure(address_.url, "has a list of tools that does not end");
}

json::value Client::call(const json::value& tool, const json::object& arguments) {
  return ask("tools/call", {{"name", string_at(tool, "/name")}, {"arguments", arguments}},
             version() == modern_version ? marked_headers(tool, arguments).value()
                                         : std::vector<std::string>{});
}

}  // namespace homeroom::mcp
