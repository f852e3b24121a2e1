// How the server is set up.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "agents/command_stream.hpp"
#include "agents/transcript.hpp"
#include "base/settings.hpp"
#include "core/context.hpp"

namespace homeroom::server {

struct Options {
  std::string host = "localhost";
  std::uint16_t port = 0;
  std::uint16_t socket_port = 8765;
  std::optional<agents::Transcript> transcript;  // in place of the model
  std::optional<Sample> sample;
  std::function<void(const std::string& address)> open_in_browser;

  bool has_login = false;
  bool takes_pasted_tokens = false;
  std::optional<std::string> token;  // the operator's
  std::string key;                   // for grading, when there is neither
  std::vector<std::string> origins;
  std::vector<std::string> proxies;
  bool has_secure_cookies = false;
  bool asks_for_credentials() const { return has_login || token; }

  Seconds header_time{};
  std::size_t requests_per_minute = 0;
  std::size_t logins_per_minute = 0;

  agents::Limits flow;
  agents::CommandStream::Limits object;
  Seconds object_time{};
  Seconds roster_life{};
  std::size_t rosters = 0;
  std::size_t connections = 0;
  std::size_t runs = 0;  // for each user who has signed in

  // Throws if any setting that a request would read is mistyped.
  static Options from(const Settings& settings);
};

}  // namespace homeroom::server
