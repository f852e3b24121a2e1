// Carries an AgentSession over a WebSocket.
#pragma once
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>
#include <memory>

#include "server/agent_session.hpp"

namespace homeroom::server {

using Handshake = boost::beast::http::request<boost::beast::http::string_body>;

class AgentSocket {
 public:
  virtual ~AgentSocket() = default;
  // Fails its run, says so, and closes.
  virtual void go_away() = 0;
};

// Answers the handshake. The socket lives until the connection and its run have both ended.
std::weak_ptr<AgentSocket> open_agent_socket(boost::asio::ip::tcp::socket connection,
                                             const Handshake& handshake,
                                             boost::beast::flat_buffer received,
                                             AgentService& service, const Context& caller);

}  // namespace homeroom::server
