// Opens a port on every address that a host name stands for.
#pragma once
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <vector>

#include "server/options.hpp"

namespace homeroom::server {

// Port 0 takes a free one. Loopback means both 127.0.0.1 and ::1; any other host needs credentials.
// `flag` names the port in messages.
std::vector<boost::asio::ip::tcp::acceptor> listen(boost::asio::io_context& io,
                                                   const Options& options, std::uint16_t port,
                                                   std::string_view flag);

}  // namespace homeroom::server
