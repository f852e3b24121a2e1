#include "server/options.hpp"

#include "accounts/allowance.hpp"
#include "accounts/hosting.hpp"
#include "base/crypto.hpp"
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
                {"{HOMEROOM_SERVE_TOKEN} must be 16 or more ASCII characters, with no space",
                 "Make one with `openssl rand -hex 16`."}};
  }
  return token;
}

std::vector<std::string> read_origins(const Settings& settings) {
  std::vector<std::string> origins;
  for (const auto& typed : split(settings.get("FRONTEND_ORIGINS").value_or(""), ", ")) {
    const auto url = Url::parse(typed);
    if (!url) {
      throw Error{Code::invalid_input,
                  {Message{"{FRONTEND_ORIGINS} holds \""} + typed + "\", which is not an origin",
                   "List each one in full, as in https://app.example.edu,http://localhost:5173."}};
    }
    origins.push_back(url->origin);
  }
  if (settings.get("SERVICE_BASE_URL"))
    origins.push_back(Url::parse(accounts::service_base_url(settings)).value().origin);
  return origins;
}

void check_login_settings(const Settings& settings) {
  accounts::developer_key(settings);
  if (!accounts::has_login(settings)) return;
  accounts::cipher_of(settings);
  accounts::institution_url(settings);
  accounts::session_life(settings);
  accounts::run_time(settings);
  settings.is_on("HOMEROOM_SHARED_NOTION");
  using enum accounts::Resource;
  for (const auto resource : {programs, model_tokens, upload_bytes})
    accounts::quota_of(settings, resource);
}

}  // namespace

Options Options::from(const Settings& settings) {
  check_login_settings(settings);
  return {.port = static_cast<std::uint16_t>(*settings.count("PORT")),
          .has_login = accounts::has_login(settings),
          .takes_pasted_tokens = settings.is_on("HOMEROOM_PASTED_TOKENS"),
          .token = read_token(settings),
          .key = random_token(),
          .origins = read_origins(settings),
          .proxies = settings.list("HOMEROOM_PROXIES"),
          .has_secure_cookies = settings.get("SESSION_COOKIE_SECURE")
                                    ? settings.is_on("SESSION_COOKIE_SECURE")
                                    : accounts::service_base_url(settings).starts_with("https:"),
          .header_time = Seconds{*settings.number("HOMEROOM_HTTP_HEADER_SECONDS")},
          .requests_per_minute = *settings.count("HOMEROOM_REQUESTS_PER_MINUTE"),
          .logins_per_minute = *settings.count("HOMEROOM_LOGINS_PER_MINUTE"),
          .flow = agents::Limits{settings},
          .object = {*settings.count("HOMEROOM_SOCKET_OBJECT_BYTES"),
                     *settings.count("HOMEROOM_SOCKET_OBJECT_DEPTH")},
          .object_time = Seconds{*settings.number("HOMEROOM_SOCKET_OBJECT_SECONDS")},
          .roster_life = Seconds{*settings.number("HOMEROOM_SOCKET_ROSTER_SECONDS")},
          .rosters = *settings.count("HOMEROOM_SOCKET_ROSTERS"),
          .connections = *settings.count("HOMEROOM_SOCKET_CONNECTIONS"),
          .runs = *settings.count("HOMEROOM_SOCKET_RUNS")};
}

}  // namespace homeroom::server
