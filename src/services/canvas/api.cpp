#include "services/canvas/api.hpp"

#include <fmt/core.h>

#include <set>

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace homeroom::canvas {
namespace {

bool is_throttled(const http::Response& response) {
  return response.status == 429 ||
         (response.status == 403 && response.body.contains("Rate Limit Exceeded"));
}

http::Wait wait_when_throttled(const http::Response& response, int attempt) {
  return is_throttled(response) ? http::Wait{http::backoff(attempt)} : std::nullopt;
}

Error refusal(const http::Response& response, const Url& site, const Subject& subject) {
  const std::string& host = response.url.host;
  if (is_throttled(response)) {
    return {Code::unavailable,
            {fmt::format("{} is limiting the requests of your token", host),
             "Wait a minute, stop other programs that use the token, and try again."}};
  }
  if (response.status == 401 && response.header("www-authenticate") &&
      response.url.origin == site.origin) {
    return {Code::credentials,
            {fmt::format("{} rejected your Canvas token: it is wrong, expired or revoked", host),
             "Make a new one in Canvas under Account > Settings, then run `homeroom login` or set "
             "CANVAS_API_TOKEN."}};
  }
  if (response.status == 401 && response.url.origin != site.origin) {
    return {Code::forbidden,
            {fmt::format("{} redirects to {}, which is not given your token", site.host, host),
             fmt::format("If that is your Canvas, run `homeroom login` with {}.",
                         response.url.origin)}};
  }
  if (response.status == 401 || response.status == 403) {
    return {Code::forbidden,
            {fmt::format("Canvas does not let you, or this token, read {}", subject.name),
             subject.remedy}};
  }
  if (response.status == 404) {
    return {
        Code::not_found,
        {fmt::format("Canvas at {} could not find {}", site.host, subject.name), subject.remedy}};
  }
  return {Code::unavailable,
          {fmt::format("{} answered {} when asked for {}", host, response.status, subject.name),
           "Canvas may be down. Run the same command again later."}};
}

std::optional<std::string> next_page(const http::Response& response) {
  static const Pattern next{R"((?i)<([^>]*)>\s*;\s*rel="?next\b)"};
  const std::string links = response.header("link").value_or("");
  const auto match = next.find(links);
  return match ? std::optional<std::string>{(*match)[1]} : std::nullopt;
}

}  // namespace

http::Response Api::send(http::Request request, const Subject& subject) {
  request.deferral = wait_when_throttled;
  http::Response response = http_.send(endpoint_, request);
  if (!response.ok()) throw refusal(response, site(), subject);
  return response;
}

json::value Api::parse(const http::Response& response, json::kind wanted) const {
  auto value = parse_json(response.body);
  if (value && value->kind() == wanted) return std::move(*value);
  throw Error{Code::unavailable,
              {fmt::format("{} did not answer as the Canvas API does", site().origin),
               "Check CANVAS_API_URL: it is the address of your Canvas dashboard. A network that "
               "wants you to sign in can also cause this."}};
}

json::value Api::get(const std::string& path, const Subject& subject) {
  return parse(send({.url = site().text + "/api/v1" + path}, subject), json::kind::object);
}

json::array Api::get_all_pages(const std::string& path, const Subject& subject) {
  json::array all;
  std::set<std::string> seen;
  std::optional url =
      fmt::format("{}/api/v1{}{}per_page=100", site().text, path, path.contains('?') ? '&' : '?');
  while (url) {
    if (!seen.insert(*url).second || seen.size() > limits::list_pages) {
      throw Error{Code::too_large,
                  {fmt::format("Canvas's list of {} does not end within {} pages", subject.name,
                               limits::list_pages),
                   "Name what you want by its id."}};
    }
    const http::Response response = send({.url = *url}, subject);
    json::value page = parse(response, json::kind::array);
    for (auto& item : page.get_array()) all.push_back(std::move(item));
    url = next_page(response);
  }
  return all;
}

http::Response Api::download(const std::string& url, std::size_t most_bytes,
                             const Subject& subject) {
  return send({.url = url, .most_bytes = most_bytes}, subject);
}

}  // namespace homeroom::canvas
