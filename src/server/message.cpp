#include "server/message.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include "base/crypto.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/url.hpp"

namespace homeroom::server {
namespace {

constexpr std::size_t least_compressed_bytes = 1024;

}  // namespace

std::string gzip(std::string_view bytes, Packing packing) {
  constexpr int gzip_window = 15 + 16;
  z_stream stream{};
  if (deflateInit2(&stream, static_cast<int>(packing), Z_DEFLATED, gzip_window, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc{};
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = unsigned_bytes(bytes);
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

std::string Request::cookie(std::string_view name) const {
  for (const std::string& pair : split(header("cookie"), "; ,")) {
    if (pair.starts_with(std::string{name} + '=')) return pair.substr(name.size() + 1);
  }
  return "";
}

std::string Request::bearer_token() const {
  // A page can set no other header of a WebSocket's handshake.
  for (const std::string& offered : split(header("sec-websocket-protocol"), ", ")) {
    if (offered.starts_with("bearer."))
      return percent_decode(offered.substr(offered.find('.') + 1));
  }
  const auto words = split(header("authorization"), " ");
  return words.size() == 2 && ascii_lower(words[0]) == "bearer" ? words[1] : "";
}

bool Response::has_header(std::string_view name) const {
  return std::ranges::any_of(headers, [&](const auto& each) { return each.first == name; });
}

void Response::add_unless_set(std::string_view name, std::string_view value) {
  if (!has_header(name)) headers.emplace_back(name, value);
}

Response json_response(const json::value& body, int status) {
  return {status, json_type, compact_json(body)};
}

Response refusal(int status, const std::string& detail) {
  Response response = json_response({{"detail", one_line(detail)}}, status);
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

Response redirect_to(const std::string& url) {
  return {.status = 302, .headers = {{"Location", url}}};
}

Response download(std::string_view name, std::string_view type, std::string bytes) {
  const std::string encoded = percent_encode(name);
  return {
      200,
      std::string{type},
      std::move(bytes),
      {{"Content-Disposition",
        (encoded == name ? "attachment; filename=" : "attachment; filename*=UTF-8''") + encoded},
       {"Content-Security-Policy", "default-src 'none'; sandbox"}}};
}

bool accepts_gzip(const Request& request) {
  static const Pattern pattern{R"((?i)(^|,) *gzip *(; *q=(1|0\.\d*[1-9])[.\d]*)? *(,|$))"};
  return pattern.found_in(request.header("accept-encoding"));
}

void compress(Response& response, const Request& request) {
  static const Pattern packed_already{"^(application/(zip|pdf|octet-stream)|font/|image/[^s])"};
  if (response.body.size() < least_compressed_bytes || response.has_header("Content-Encoding") ||
      packed_already.found_in(response.content_type))
    return;
  response.headers.emplace_back("Vary", "Accept-Encoding");
  if (!accepts_gzip(request)) return;
  response.body = gzip(response.body, Packing::quickest);
  response.headers.emplace_back("Content-Encoding", "gzip");
}

}  // namespace homeroom::server
