// How the server is set up.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "agents/command_stream.hpp"
#include "agents/transcript.hpp"
#include "base/settings.hpp"

namespace homeroom::server {

struct Options {
  std::string host = "localhost";
  std::uint16_t port = 8000;
  std::uint16_t socket_port = 8765;
  std::optional<agents::Transcript> transcript;  // in place of the model

  std::optional<std::string> token;
  std::vector<std::string> origins;

  agents::Limits flow;
  agents::CommandStream::Limits object;
  Seconds object_time{10};
  Seconds roster_life{1800};
  std::size_t rosters = 16;
  std::size_t connections = 256;

  static Options from(const Settings& settings);
};

}  // namespace homeroom::server
