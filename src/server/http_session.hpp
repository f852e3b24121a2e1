// Carries HTTP/1.1 on one connection, within the limits of size and time.
#pragma once
#include <boost/asio/awaitable.hpp>

#include "base/thread_pool.hpp"
#include "server/agent_socket.hpp"
#include "server/api.hpp"
#include "server/connections.hpp"

namespace homeroom::server {

// What all sessions share.
struct HttpService {
  Context& context;
  const Options& options;
  Api& api;
  AgentService& agents;
  ThreadPool& threads;
  std::vector<std::weak_ptr<AgentSocket>> sockets;
  std::map<std::int64_t, std::size_t> body_bytes;  // in memory, by owner; 0 is the operator
  bool is_stopping = false;

  std::size_t open_sockets();
};

enum class Port { http, agent_socket };

boost::asio::awaitable<void> converse(std::shared_ptr<Connection> connection, Port port,
                                      HttpService& service);

}  // namespace homeroom::server
