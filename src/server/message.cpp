#include "server/message.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include "base/crypto.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::server {
namespace {

constexpr std::size_t least_compressed_bytes = 1024;

std::string gzip(std::string_view bytes) {
  constexpr int gzip_window = 15 + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY) != Z_OK)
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

}  // namespace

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
  const auto words = split(header("authorization"), " ");
  return words.size() == 2 && ascii_lower(words[0]) == "bearer" ? words[1] : "";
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

void compress(Response& response, const Request& request) {
  static const Pattern accepts_gzip{R"((?i)(^|,) *gzip *(; *q=(1|0\.\d*[1-9])[.\d]*)? *(,|$))"};
  if (response.body.size() < least_compressed_bytes || response.content_type == "application/zip")
    return;
  response.headers.emplace_back("Vary", "Accept-Encoding");
  if (!accepts_gzip.found_in(request.header("accept-encoding"))) return;
  response.body = gzip(response.body);
  response.headers.emplace_back("Content-Encoding", "gzip");
}

}  // namespace homeroom::server
