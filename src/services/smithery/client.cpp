#include "services/smithery/client.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace homeroom::smithery {
namespace {

Error failure(const Message& what, const Message& remedy) {
  return {Code::unavailable, {"Smithery " + what, remedy}};
}

json::value send(http::Client& http, const http::Endpoint& endpoint, http::Request request,
                 const Cancellation& cancellation, std::string_view purpose) {
  request.url = endpoint.url.text + request.url;
  request.most_bytes = limits::agent_reply_bytes;
  request.most_silence = request.most_time = std::chrono::hours{1};
  request.cancellation = cancellation;
  http::Response response;
  try {
    response = http.send(
        {.url = endpoint.url, .token = endpoint.token, .connections = http::unthrottled}, request);
  } catch (const Cancelled&) {
    throw failure(compose("did not {} in time", purpose),
                  "Try again. Or raise {HOMEROOM_DELEGATION_SECONDS}.");
  }
  auto value = parse_json(response.body);
  if (response.ok() && value && value->is_object()) return std::move(*value);
  throw failure(compose("answered {} when asked to {}", response.status, purpose),
                response.status == 401 || response.status == 403
                    ? "Check {SMITHERY_API_KEY}."
                    : "Check the connection's id in Smithery.");
}

// A path that the caller's text cannot climb out of.
std::string segment(const std::string& text) {
  if (!text.empty() && !text.starts_with('.')) return '/' + percent_encode(text);
  throw Error{Code::usage,
              {fmt::format("\"{}\" is not a name that Smithery can have", one_line(text)),
               "Check the connection's id and the tool's name."}};
}

class Connection final : public mcp::ToolSource {
 public:
  Connection(http::Client& http, Service service, const std::string& id)
      : http_{http}, service_{std::move(service)}, path_{segment(id)} {}

  void open(const std::optional<std::string>& server) {
    if (!service_.name_space) {
      service_.name_space = string_at(send(http_, service_.registry, {.url = "/namespaces"},
                                           service_.cancellation, "list its namespaces"),
                                      "/namespaces/0/name");
    }
    if (service_.name_space->empty())
      throw failure("has no namespace for this key", "Make one, or set {SMITHERY_NAMESPACE}.");
    path_ = segment(*service_.name_space) + path_;
    const json::value connection = ask(
        server ? http::Request{.method = "PUT", .json_body = compact_json({{"server", *server}})}
               : http::Request{},
        "open the connection");
    if (value_at(connection, "/mock/enabled") == true)
      throw failure("has that connection mocked, so a model would invent its results",
                    "Use a real connection.");
    const std::string state = string_at(connection, "/status/state");
    if (state.empty() || state == "connected") return;
    const std::string setup = one_line(string_at(connection, "/status/setupUrl"));
    throw failure(shorten(one_line(fmt::format("has that connection in the state {} {}", state,
                                               string_at(connection, "/status/message"))),
                          300),
                  setup.empty() || !service_.is_callers_own ? "Its owner can mend it in Smithery."
                                                            : "Finish setting it up at " + setup);
  }

  json::array tools() override {
    return array_at(ask({.url = "/.tools"}, "list the tools"), "/tools");
  }

  json::value call(const json::value& tool, const json::object& arguments) override {
    std::string path = "/.tools";
    for (const std::string& part : split(string_at(tool, "/name"), ".")) path += segment(part);
    return ask({.method = "POST",
                .url = path,
                .json_body = compact_json(arguments),
                .safe_to_repeat = false},
               "call the tool");
  }

 private:
  json::value ask(http::Request request, std::string_view purpose) {
    request.url = path_ + request.url;
    return send(http_, service_.connections, std::move(request), service_.cancellation, purpose);
  }

  http::Client& http_;
  Service service_;
  std::string path_;
};

}  // namespace

std::vector<Server> search(http::Client& http, const Service& service, const Search& wanted) {
  Form query{{"q", wanted.term}, {"page", "1"}, {"pageSize", std::to_string(wanted.most)}};
  if (wanted.verified_only) query.emplace_back("verified", "true");
  const json::value page =
      send(http, service.registry, {.url = "/servers?" + query_of(query), .safe_to_repeat = false},
           service.cancellation, "search");
  std::vector<Server> servers;
  for (const json::value& each : array_at(page, "/servers")) {
    const json::value& uses = value_at(each, "/useCount");
    const Server server{one_line(string_at(each, "/qualifiedName")),
                        one_line(string_at(each, "/displayName")),
                        shorten(one_line(string_at(each, "/description")), 1000),
                        uses.is_number() ? std::max(0.0, uses.to_number<double>()) : 0,
                        value_at(each, "/verified") == true};
    if (!server.qualified_name.empty() && (server.is_verified || !wanted.verified_only))
      servers.push_back(server);
  }
  return servers;
}

std::unique_ptr<mcp::ToolSource> connect(http::Client& http, const Service& service,
                                         const std::string& connection_id,
                                         const std::optional<std::string>& server) {
  auto connection = std::make_unique<Connection>(http, service, connection_id);
  connection->open(server);
  return connection;
}

}  // namespace homeroom::smithery
