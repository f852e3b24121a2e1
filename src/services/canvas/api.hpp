// Requests to the Canvas REST API: paging, throttling, and what its refusals mean.
#pragma once
#include <string>

#include "base/http.hpp"
#include "base/json.hpp"

namespace homeroom::canvas {

// A thing to read, as error messages speak of it.
struct Subject {
  std::string name;    // "course 12"
  std::string remedy;  // for when it is absent or not permitted
};

class Api {
 public:
  Api(http::Client& http, http::Endpoint endpoint) : http_{http}, endpoint_{std::move(endpoint)} {}

  const Url& site() const { return endpoint_.url; }
  // Paths are under /api/v1.
  json::value get(const std::string& path, const Subject& subject);
  json::array get_all_pages(const std::string& path, const Subject& subject);
  http::Response download(const std::string& url, std::size_t most_bytes, const Subject& subject);

 private:
  http::Response send(http::Request request, const Subject& subject);
  json::value parse(const http::Response& response, json::kind wanted) const;

  http::Client& http_;
  http::Endpoint endpoint_;
};

}  // namespace homeroom::canvas
