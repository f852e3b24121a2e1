#include "server/options.hpp"

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/url.hpp"

namespace homeroom::server {
namespace {

std::optional<std::string> read_token(const Settings& settings) {
  static const Pattern strong_enough{"[!-~]{16,}"};
  auto token = settings.get("HOMEROOM_SERVE_TOKEN");
  if (token && !strong_enough.matches(*token)) {
    throw Error{Code::invalid_input,
                {"HOMEROOM_SERVE_TOKEN must be 16 or more ASCII characters, with no space",
                 "Make one with `openssl rand -hex 16`."}};
  }
  if (!token && settings.get("CREDENTIAL_ENCRYPTION_KEY")) {
    throw Error{Code::invalid_input,
                {"CREDENTIAL_ENCRYPTION_KEY asks for login, which this server does not have",
                 "Set HOMEROOM_SERVE_TOKEN for clients to send, or unset the key to serve this "
                 "computer alone."}};
  }
  return token;
}

std::vector<std::string> read_origins(const Settings& settings) {
  std::vector<std::string> origins;
  for (const auto& typed : split(settings.get("FRONTEND_ORIGINS").value_or(""), ", ")) {
    const auto url = Url::parse(typed);
    if (!url) {
      throw Error{Code::invalid_input,
                  {"FRONTEND_ORIGINS holds \"" + typed + "\", which is not an origin",
                   "List each one in full, as in https://app.example.edu,http://localhost:5173."}};
    }
    origins.push_back(url->origin);
  }
  return origins;
}

}  // namespace

Options Options::from(const Settings& settings) {
  Options options{.token = read_token(settings),
                  .origins = read_origins(settings),
                  .flow = agents::Limits::from(settings)};
  const auto read_count = [&](std::string_view name, std::size_t& value, std::size_t most) {
    value = settings.count(name, 1, most).value_or(value);
  };
  const auto read_time = [&](std::string_view name, Seconds& value) {
    value = Seconds{settings.number(name, 0.01, 604'800).value_or(value.count())};
  };
  options.port = settings.count("PORT", 0, UINT16_MAX).value_or(options.port);
  read_count("HOMEROOM_SOCKET_OBJECT_BYTES", options.object.bytes, 64 * limits::megabyte);
  read_count("HOMEROOM_SOCKET_OBJECT_DEPTH", options.object.depth, 256);
  read_time("HOMEROOM_SOCKET_OBJECT_SECONDS", options.object_time);
  read_time("HOMEROOM_SOCKET_ROSTER_SECONDS", options.roster_life);
  read_count("HOMEROOM_SOCKET_ROSTERS", options.rosters, 4096);
  read_count("HOMEROOM_SOCKET_CONNECTIONS", options.connections, 65'536);
  return options;
}

}  // namespace homeroom::server
