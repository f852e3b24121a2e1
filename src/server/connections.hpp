// The connections that are reading or answering HTTP, and the time that each has left.
// For the network thread alone.
#pragma once
#include <boost/asio/ip/tcp.hpp>
#include <list>

#include "base/cancellation.hpp"

namespace homeroom::server {

struct Connection {
  boost::asio::ip::tcp::socket socket;
  SteadyClock::time_point deadline = SteadyClock::time_point::max();
  bool is_waiting = true;  // for a request's headers, so that closing it loses nothing

  void close();
};

// One sweep for all is much cheaper than a timer for each read and write.
class Connections {
 public:
  Connections();

  // When there are too many, the one that has waited longest makes room. Null if none is waiting.
  std::shared_ptr<Connection> add(boost::asio::ip::tcp::socket socket);
  void close_overdue();
  void close_waiting();
  bool are_all_gone() const { return open_->empty(); }

 private:
  std::size_t most_;
  // Shared, since a connection may be destroyed after this is.
  std::shared_ptr<std::list<Connection>> open_ = std::make_shared<std::list<Connection>>();
};

}  // namespace homeroom::server
