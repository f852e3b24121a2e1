// A stream under the WebSocket that keeps the client's Close frame back until it is released.
//
// websocat sends Close as soon as its input ends, and prints replies until ours arrives. Beast
// would answer at once, and the user would see nothing. This layer reads frame lengths only, to
// know where each frame starts; Beast still does all the rest.
#pragma once
#include <boost/asio/compose.hpp>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/teardown.hpp>
#include <functional>

namespace homeroom::server {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;

class HeldClose {
 public:
  using executor_type = tcp::socket::executor_type;

  // `received` is what came after the handshake's request.
  HeldClose(tcp::socket socket, beast::flat_buffer received)
      : socket_{std::move(socket)},
        received_{std::move(received)},
        hold_{socket_.get_executor(), asio::steady_timer::time_point::max()} {}

  // Called once every message before the Close has been read.
  std::function<void()> on_close;
  void release() {
    is_released_ = true;
    hold_.cancel();
  }

  executor_type get_executor() { return socket_.get_executor(); }
  tcp::socket& next_layer() { return socket_; }

  template <class Buffers, class Token>
  auto async_write_some(const Buffers& buffers, Token&& token) {
    return socket_.async_write_some(buffers, std::forward<Token>(token));
  }

  template <class Buffers, class Token>
  auto async_read_some(const Buffers& buffers, Token&& token) {
    auto step = [this, buffers, has_waited = false](auto& self, beast::error_code failure = {},
                                                    std::size_t size = 0) mutable {
      received_.commit(size);
      const bool may_complete = std::exchange(has_waited, true);
      const bool was_released = failure == asio::error::operation_aborted && socket_.is_open();
      if (failure && !was_released) return self.complete(failure, 0);
      if (const std::size_t ready = ready_bytes(); ready > 0) {
        if (!may_complete) return asio::post(get_executor(), std::move(self));
        const std::size_t copied = asio::buffer_copy(buffers, received_.data(), ready);
        received_.consume(copied);
        cleared_ -= std::min<std::uint64_t>(cleared_, copied);
        return self.complete({}, copied);
      }
      if (!is_at_close())
        return socket_.async_read_some(received_.prepare(16'384), std::move(self));
      asio::post(get_executor(), on_close);
      hold_.async_wait(std::move(self));
    };
    return asio::async_compose<Token, void(beast::error_code, std::size_t)>(std::move(step), token,
                                                                            socket_);
  }

  template <class Handler>
  friend void async_teardown(beast::role_type role, HeldClose& stream, Handler&& handler) {
    beast::websocket::async_teardown(role, stream.socket_, std::forward<Handler>(handler));
  }

 private:
  unsigned byte(std::size_t index) const {
    return static_cast<const unsigned char*>(received_.data().data())[index];
  }

  bool is_at_close() const {
    return cleared_ == 0 && received_.size() > 0 && (byte(0) & 0x0FU) == 0x08;
  }

  // With its header; 0 until that has arrived. RFC 6455, section 5.2.
  std::uint64_t next_frame_size() const {
    if (received_.size() < 2) return 0;
    std::uint64_t payload = byte(1) & 0x7FU;
    const std::size_t length_end = payload == 127 ? 10 : payload == 126 ? 4 : 2;
    if (received_.size() < length_end) return 0;
    if (length_end > 2) payload = 0;
    for (std::size_t index = 2; index < length_end; ++index) payload = payload << 8U | byte(index);
    return std::min<std::uint64_t>(payload, INT64_MAX) + length_end +
           ((byte(1) & 0x80U) != 0 ? 4 : 0);
  }

  std::size_t ready_bytes() {
    if (is_released_) return received_.size();
    if (cleared_ == 0 && !is_at_close()) cleared_ = next_frame_size();
    return std::min<std::uint64_t>(cleared_, received_.size());
  }

  tcp::socket socket_;
  beast::flat_buffer received_;
  asio::steady_timer hold_;
  std::uint64_t cleared_ = 0;  // what is left of a frame that is not Close
  bool is_released_ = false;
};

}  // namespace homeroom::server
