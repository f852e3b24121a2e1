#include "server/admission.hpp"

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "base/url.hpp"

namespace homeroom::server {
namespace {

std::string header(const Headers& headers, const std::string& name) {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

bool is_forwarded(const Headers& headers) {
  return std::ranges::any_of(headers, [](const auto& each) {
    return each.first.starts_with("x-forwarded-") ||
           one_of(each.first,
                  {"forwarded", "via", "x-real-ip", "cf-connecting-ip", "true-client-ip"});
  });
}

}  // namespace

std::optional<Refusal> refusal_of(const Headers& headers, const Options& options) {
  const std::string host_name = header(headers, "host");
  const auto host = host_name.find_first_of("@/?#") == std::string::npos
                        ? Url::parse("http://" + host_name)
                        : std::nullopt;
  if (headers.contains("origin")) {
    const auto origin = Url::parse(headers.at("origin"));
    // Some client libraries give the server's own address, which no other page can have.
    const bool is_own = origin && host && host->is_loopback() && origin->origin == host->origin;
    if (!origin || (!is_own && std::ranges::count(options.origins, origin->origin) == 0))
      return Refusal{403,
                     "Pages from this origin may not use the server. Its operator can add it to "
                     "FRONTEND_ORIGINS."};
  }
  if (options.token) {
    const auto words = split(header(headers, "authorization"), " ");
    if (words.size() == 2 && ascii_lower(words[0]) == "bearer" &&
        is_same_secret(words[1], *options.token))
      return std::nullopt;
    return Refusal{401,
                   "The token is missing or wrong. Send HOMEROOM_SERVE_TOKEN as \"Authorization: "
                   "Bearer TOKEN\"."};
  }
  if (host && host->is_loopback() && !is_forwarded(headers)) return std::nullopt;
  return Refusal{401,
                 "This server is for its own computer, at localhost. For others, its operator must "
                 "set HOMEROOM_SERVE_TOKEN."};
}

}  // namespace homeroom::server
