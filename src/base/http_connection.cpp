#include "base/http_connection.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <mutex>

#include "base/text.hpp"
#include "base/version.hpp"

namespace homeroom::http {
namespace {

constexpr long connect_seconds = 10;
constexpr long silent_seconds = 30;
constexpr long transfer_seconds = 600;

struct Transfer {
  Response response;
  std::size_t most_bytes;
};

std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t size, Transfer* transfer) {
  if (transfer->response.body.size() + size > transfer->most_bytes) return 0;
  transfer->response.body.append(bytes, size);
  return size;
}

std::size_t on_header(char* bytes, std::size_t /*one*/, std::size_t size, Transfer* transfer) {
  const std::string_view line{bytes, size};
  if (const auto colon = line.find(':'); colon != std::string_view::npos) {
    std::string& value = transfer->response.headers[ascii_lower(line.substr(0, colon))];
    value.append(value.empty() ? "" : ", ").append(trim(line.substr(colon + 1)));
  }
  return size;
}

[[noreturn]] void fail(CURLcode code, const Url& url, const Request& request) {
  if (code == CURLE_WRITE_ERROR || code == CURLE_FILESIZE_EXCEEDED) {
    throw Error{
        Code::too_large,
        {fmt::format("{} sent more than the expected {}", url.host, megabytes(request.most_bytes)),
         "Check the address, or fetch this in your browser."}};
  }
  const Explanation explanation{
      fmt::format("Could not reach {}: {}", url.origin, curl_easy_strerror(code)),
      "Check the address and your connection, then run the same command again."};
  if (code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_CONNECT ||
      code == CURLE_PEER_FAILED_VERIFICATION) {
    throw Error{Code::unavailable, explanation};
  }
  throw Interrupted{Code::unavailable, explanation};
}

}  // namespace

Connection::Connection() {
  static std::once_flag started;
  std::call_once(started, curl_global_init, CURL_GLOBAL_DEFAULT);
  handle_.reset(curl_easy_init(), curl_easy_cleanup);
}

Response Connection::exchange(const Url& url, const std::string& token, const Request& request) {
  CURL* handle = handle_.get();
  curl_easy_reset(handle);
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(handle, option, value); };

  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers{nullptr, curl_slist_free_all};
  const auto add_header = [&](const std::string& header) {
    headers.reset(curl_slist_append(headers.release(), one_line(header).c_str()));
  };
  for (const auto& header : request.headers) add_header(header);
  add_header(fmt::format("User-Agent: homeroom/{}", version()));
  add_header("Expect:");  // waiting for "100 Continue" costs a round trip
  if (!token.empty()) add_header("Authorization: Bearer " + token);

  const std::unique_ptr<curl_mime, decltype(&curl_mime_free)> form{curl_mime_init(handle),
                                                                   curl_mime_free};
  if (request.upload) {
    curl_mimepart* part = curl_mime_addpart(form.get());
    curl_mime_name(part, request.upload->field.c_str());
    curl_mime_filename(part, request.upload->file_name.c_str());
    curl_mime_type(part, request.upload->content_type.c_str());
    curl_mime_data(part, request.upload->bytes.data(), request.upload->bytes.size());
    set(CURLOPT_MIMEPOST, form.get());
  } else if (!request.json_body.empty()) {
    add_header("Content-Type: application/json");
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.json_body.size()));
    set(CURLOPT_POSTFIELDS, request.json_body.c_str());
  }

  Transfer transfer{.response = {.url = url}, .most_bytes = request.most_bytes};
  set(CURLOPT_URL, url.text.c_str());
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, connect_seconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, silent_seconds);
  set(CURLOPT_TIMEOUT, transfer_seconds);
  set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(request.most_bytes));
  set(CURLOPT_WRITEFUNCTION, on_body);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_HEADERFUNCTION, on_header);
  set(CURLOPT_HEADERDATA, &transfer);
  if (url.is_loopback()) set(CURLOPT_NOPROXY, "*");
  // libcurl sends a request again by itself when a reused connection closes without a reply.
  if (!request.safe_to_repeat) set(CURLOPT_FRESH_CONNECT, 1L);

  if (const CURLcode code = curl_easy_perform(handle); code != CURLE_OK) fail(code, url, request);
  long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  transfer.response.status = static_cast<int>(status);
  return std::move(transfer.response);
}

std::optional<std::chrono::seconds> Response::retry_after() const {
  const auto value = header("retry-after");
  if (!value) return std::nullopt;
  if (const auto seconds = parse_number<unsigned>(*value)) return std::chrono::seconds{*seconds};
  const std::time_t until = curl_getdate(value->c_str(), nullptr);
  if (until < 0) return std::nullopt;
  return std::chrono::seconds{std::max<std::time_t>(0, until - std::time(nullptr))};
}

}  // namespace homeroom::http
