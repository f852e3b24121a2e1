// Requests to the Canvas REST API: paging, throttling, and what its refusals mean.
#pragma once
#include <string>

#include "base/codec.hpp"
#include "base/http.hpp"

namespace homeroom::canvas {

// A thing to read, as error messages speak of it.
struct Subject {
  std::string name;  // "course 12"
  Message remedy;    // for when it is absent or not permitted
};

// What Canvas sent, as a struct of model.hpp.
template <class T>
T decode(const json::value& value) {
  try {
    return from_json<T>(value);
  } catch (const Error& mismatch) {
    throw Error{
        Code::unavailable,
        {std::string{"Canvas sent something that Homeroom cannot read: "} + mismatch.cause(),
         "Try again. If it happens again, report it with this message."}};
  }
}

class Api {
 public:
  Api(http::Client& http, http::Endpoint endpoint) : http_{http}, endpoint_{std::move(endpoint)} {}

  const Url& site() const { return endpoint_.url; }
  // Paths are under /api/v1.
  json::value get(const std::string& path, const Subject& subject);
  json::array get_all_pages(const std::string& path, const Subject& subject);
  std::string download(const std::string& url, const std::string& name, std::size_t size,
                       const Subject& subject);
  // Sent once unless Canvas says that it did nothing. The subject's name is a verb: "post a grade".
  // An unavailable Error leaves open whether it happened. A redirect comes back as it is.
  http::Response write(http::Request request, const Subject& subject);
  // To where Canvas says that a file goes, with no token.
  http::Response upload(const std::string& url, Form fields, http::FilePart file);
  json::value follow(const std::string& url, const Subject& subject);

 private:
  http::Response send(http::Request request, const Subject& subject);
  json::value parse(const http::Response& response, json::kind wanted) const;

  http::Client& http_;
  http::Endpoint endpoint_;
};

}  // namespace homeroom::canvas
