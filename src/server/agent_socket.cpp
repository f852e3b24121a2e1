#include "server/agent_socket.hpp"

#include <fmt/core.h>

#include <boost/beast/websocket/stream.hpp>
#include <deque>

#include "base/text.hpp"
#include "server/held_close.hpp"

namespace homeroom::server {
namespace {

using namespace std::chrono_literals;
namespace websocket = beast::websocket;
using beast::error_code;

// For a client that does not read.
constexpr std::size_t most_unsent_bytes = 64 * limits::megabyte;
constexpr std::size_t pause_reading_at = 64;

class Socket final : public AgentSocket,
                     AgentSession::Link,
                     public std::enable_shared_from_this<Socket> {
 public:
  Socket(tcp::socket connection, beast::flat_buffer received, AgentService& service,
         const Context& caller)
      : stream_{std::move(connection), std::move(received)},
        executor_{stream_.get_executor()},
        options_{service.options},
        commands_{options_.object},
        session_{service, caller, *this} {}

  void open(const Handshake& handshake) {
    // No idle time-out: a client may sit at a prompt for minutes, without answering pings.
    stream_.set_option(websocket::stream_base::timeout{5s, websocket::stream_base::none(), false});
    const auto offered = split(handshake[beast::http::field::sec_websocket_protocol], ", ");
    const bool names_us = std::ranges::count(offered, "homeroom") > 0;
    stream_.set_option(websocket::stream_base::decorator([=](websocket::response_type& response) {
      response.set(beast::http::field::server, "homeroom");
      if (names_us) response.set(beast::http::field::sec_websocket_protocol, "homeroom");
    }));
    stream_.read_message_max(0);
    stream_.auto_fragment(false);
    stream_.next_layer().on_close = [weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->on_client_close();
    };
    stream_.async_accept(handshake, then(&Socket::read));
  }

  void go_away() override {
    session_.cancel_run();
    end_input(websocket::close_code::going_away);
  }

 private:
  // A handler that goes on with `next`, or drops the connection if the operation failed.
  std::function<void(error_code)> then(void (Socket::*next)()) {
    return [self = shared_from_this(), next](error_code failure) {
      failure ? self->drop() : (*self.*next)();
    };
  }
  auto after_transfer(void (Socket::*next)()) {
    return [handler = then(next)](error_code failure, std::size_t) { handler(failure); };
  }

  void read() {
    is_paused_ = outbox_.size() >= pause_reading_at;
    if (!is_paused_) stream_.async_read_some(input_, 65'536, after_transfer(&Socket::on_read));
  }

  void on_read() {
    std::string_view text{static_cast<const char*>(input_.data().data()), input_.size()};
    try {
      while (!closing_ && !text.empty()) take_command(text);
    } catch (const agents::Rejection& rejection) {
      give_up_on_input(rejection);
    } catch (const std::exception&) {
      return drop();
    }
    input_.clear();
    read();
  }

  void take_command(std::string_view& text) {
    const bool was_between = !commands_.is_inside_value();
    if (const auto command = commands_.next(text)) {
      object_timer_.expires_at(asio::steady_timer::time_point::max());
      session_.carry_out(*command);
      if (session_.is_running()) while_running_ = shared_from_this();
    } else if (was_between && commands_.is_inside_value()) {
      object_timer_.expires_at(deadline_after(options_.object_time));
      object_timer_.async_wait([self = shared_from_this()](error_code) {
        if (self->object_timer_.expiry() <= SteadyClock::now())
          self->reject_unfinished(fmt::format("within {:g} s", self->options_.object_time.count()));
      });
    }
  }

  void reject_unfinished(const std::string& when) {
    give_up_on_input({agents::Fault::invalid_json,
                      {"A JSON object did not end " + when, "Check its brackets and quotes."}});
  }

  void give_up_on_input(const agents::Rejection& rejection) {
    if (closing_) return;
    session_.reject(rejection);
    end_input(rejection.fault == agents::Fault::too_large ? websocket::close_code::too_big
                                                          : websocket::close_code::bad_payload);
  }

  void on_client_close() {
    has_client_closed_ = true;
    if (commands_.is_inside_value()) reject_unfinished("before the connection was closed");
    end_input(websocket::close_code::normal);
    check_client_is_there();
  }

  // Nothing is read behind a held Close, so only a write can show that the client has gone.
  void check_client_is_there() {
    if (!session_.is_running() || is_dropped_) return;
    pulse_.expires_after(250ms);
    pulse_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled && self->session_.is_running())
        self->stream_.async_pong({}, self->then(&Socket::check_client_is_there));
    });
  }

  void end_input(websocket::close_code code) {
    if (!closing_) closing_ = code;
    object_timer_.cancel();
    session_.end_input();
    close_when_done();
  }

  void close_when_done() {
    if (!closing_ || session_.is_running() || !outbox_.empty() ||
        std::exchange(is_close_sent_, true))
      return;
    pulse_.cancel();
    stream_.next_layer().release();
    if (!has_client_closed_) stream_.async_close(*closing_, then(&Socket::drop));
  }

  void drop() {
    is_dropped_ = is_close_sent_ = true;
    session_.cancel_run();
    object_timer_.cancel();
    pulse_.cancel();
    error_code ignored;
    std::ignore = stream_.next_layer().next_layer().close(ignored);
    stream_.next_layer().release();
  }

  void send(const json::object& message) override {
    if (is_close_sent_) return;
    unsent_bytes_ += outbox_.emplace_back(compact_json(message)).size();
    if (unsent_bytes_ > most_unsent_bytes + options_.object.bytes) return drop();
    if (outbox_.size() == 1) write();
  }

  void write() {
    stream_.async_write(asio::buffer(outbox_.front()), after_transfer(&Socket::on_written));
  }

  void on_written() {
    unsent_bytes_ -= outbox_.front().size();
    outbox_.pop_front();
    if (is_paused_) read();
    outbox_.empty() ? close_when_done() : write();
  }

  void post(std::function<void()> work) override {
    asio::post(executor_, [self = shared_from_this(), work = std::move(work)] { work(); });
  }

  void run_ended() override {
    while_running_.reset();
    close_when_done();
  }

  websocket::stream<HeldClose, false> stream_;
  asio::any_io_executor executor_;
  const Options& options_;
  asio::steady_timer object_timer_{executor_};
  asio::steady_timer pulse_{executor_};
  beast::flat_buffer input_;
  agents::CommandStream commands_;
  std::deque<std::string> outbox_;
  std::size_t unsent_bytes_ = 0;

  std::optional<websocket::close_code> closing_;  // once no more commands are taken
  bool is_paused_ = false;
  bool has_client_closed_ = false;
  bool is_close_sent_ = false;
  bool is_dropped_ = false;
  std::shared_ptr<Socket> while_running_;
  AgentSession session_;
};

}  // namespace

std::weak_ptr<AgentSocket> open_agent_socket(tcp::socket connection, const Handshake& handshake,
                                             beast::flat_buffer received, AgentService& service,
                                             const Context& caller) {
  const auto socket =
      std::make_shared<Socket>(std::move(connection), std::move(received), service, caller);
  socket->open(handshake);
  return socket;
}

}  // namespace homeroom::server
