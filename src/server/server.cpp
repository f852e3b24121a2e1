#include "server/server.hpp"

#include <fmt/core.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "base/text.hpp"
#include "base/version.hpp"
#include "server/admission.hpp"
#include "server/agent_socket.hpp"
#include "server/listen.hpp"

namespace homeroom::server {
namespace {

using namespace std::chrono_literals;
namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;

enum class Port { http, agent_socket };
using Response = beast::http::response<beast::http::string_body>;

Headers headers_of(const Request& request) {
  Headers headers;
  for (const auto& field : request) {
    std::string& value = headers[ascii_lower(field.name_string())];
    value.append(value.empty() ? "" : ", ").append(field.value());
  }
  return headers;
}

Response json_response(int status, const json::object& body) {
  Response response{static_cast<beast::http::status>(status), 11, compact_json(body)};
  response.set("Content-Type", "application/json");
  if (status == 401) response.set("WWW-Authenticate", "Bearer");
  response.keep_alive(false);
  response.prepare_payload();
  return response;
}

Response response_to(const Request& request) {
  const std::string_view target = request.target();
  if (request.method() == beast::http::verb::get && target.substr(0, target.find('?')) == "/health")
    return json_response(
        200, {{"status", "ok"}, {"service", "canvas-assignment-workflow"}, {"version", version()}});
  return json_response(404, {{"detail", "Only GET /health is served here."}});
}

class Server {
 public:
  Server(workflow::Context& context, const Options& options)
      : service_{context, options},
        http_{listen(io_, options, options.port, "--port")},
        agent_socket_{listen(io_, options, options.socket_port, "--socket-port")} {}

  void run() {
    for (auto& acceptor : http_) asio::co_spawn(io_, accept(acceptor, Port::http), asio::detached);
    for (auto& acceptor : agent_socket_)
      asio::co_spawn(io_, accept(acceptor, Port::agent_socket), asio::detached);
    asio::signal_set signals{io_, SIGINT, SIGTERM};
    signals.async_wait([&](beast::error_code, int) { io_.stop(); });
    announce("HTTP on http", http_);
    announce("Agent socket on ws", agent_socket_);
    io_.run();
    signals.clear();  // a second one ends the process
    wind_down();
  }

 private:
  void announce(std::string_view what, const std::vector<tcp::acceptor>& acceptors) const {
    const std::string_view host = trim(service_.options.host, "[] ");
    service_.context.progress()(notice(
        fmt::format("{}://{}:{}", what, host.contains(':') ? fmt::format("[{}]", host) : host,
                    acceptors.front().local_endpoint().port())));
  }

  std::size_t open_sockets() {
    std::erase_if(sockets_, [](const auto& socket) { return socket.expired(); });
    return sockets_.size();
  }

  void wind_down() {
    is_stopping_ = true;
    for (auto* acceptors : {&http_, &agent_socket_}) {
      for (auto& acceptor : *acceptors) acceptor.close();
    }
    for (const auto& each : sockets_) {
      if (const auto socket = each.lock()) socket->go_away();
    }
    const auto busy = asio::make_work_guard(io_);
    io_.restart();
    while (open_sockets() > 0) io_.run_for(10ms);
  }

  awaitable<void> accept(tcp::acceptor& acceptor, Port port) {
    while (acceptor.is_open()) {
      beast::error_code failure;
      tcp::socket connection =
          co_await acceptor.async_accept(asio::redirect_error(use_awaitable, failure));
      if (!failure) {
        asio::co_spawn(io_, greet(std::move(connection), port), asio::detached);
      } else {
        asio::steady_timer pause{io_, 100ms};  // descriptors may have run out
        co_await pause.async_wait(use_awaitable);
      }
    }
  }

  std::optional<Refusal> refusal_of_socket(const Request& request) {
    if (auto refusal = refusal_of(headers_of(request), service_.options)) return refusal;
    if (!beast::websocket::is_upgrade(request))
      return Refusal{426, "This is the agent socket. Connect with a WebSocket client."};
    if (is_stopping_ || open_sockets() >= service_.options.connections)
      return Refusal{503, "The server cannot take another connection now. Try again later."};
    return std::nullopt;
  }

  awaitable<void> greet(tcp::socket connection, Port port) {
    connection.set_option(tcp::no_delay{true});
    connection.set_option(tcp::socket::keep_alive{true});
    beast::tcp_stream stream{std::move(connection)};
    beast::flat_buffer received;
    Request request;
    stream.expires_after(10s);
    co_await beast::http::async_read(stream, received, request, use_awaitable);

    const auto refusal = port == Port::agent_socket ? refusal_of_socket(request) : std::nullopt;
    if (port == Port::agent_socket && !refusal) {
      sockets_.push_back(
          open_agent_socket(stream.release_socket(), request, std::move(received), service_));
      co_return;
    }
    const Response response = refusal
                                  ? json_response(refusal->status, {{"detail", refusal->detail}})
                                  : response_to(request);
    co_await beast::http::async_write(stream, response, use_awaitable);
  }

  AgentService service_;
  asio::io_context io_{1};
  std::vector<tcp::acceptor> http_;
  std::vector<tcp::acceptor> agent_socket_;
  std::vector<std::weak_ptr<AgentSocket>> sockets_;
  bool is_stopping_ = false;
};

}  // namespace

void serve(workflow::Context& context, const Options& options) { Server{context, options}.run(); }

}  // namespace homeroom::server
