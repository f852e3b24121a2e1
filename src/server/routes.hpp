// Every HTTP route: one for each operation that has one, and those that only HTTP has.
#pragma once
#include "core/operation.hpp"
#include "operations/table.hpp"
#include "server/message.hpp"
#include "server/options.hpp"

namespace homeroom::server {

class Metrics;

struct Call {
  Context& context;  // the server's own, for a route that anyone may call
  const Request& request;
  const json::object& input;
  const Options& options;
  const Metrics& metrics;
};

struct Handler {
  enum class Body { fields, own_format };

  Operation operation;  // says what it takes and gives
  std::function<Response(const Call&)> answer;
  std::string_view content_type = json_type;
  Body body = Body::fields;
  bool is_whole_folder = false;  // it takes every path below its own, and is no part of the API

  std::string_view method() const { return operation.route->method; }
  std::string_view path() const { return operation.route->path; }
  bool has_body() const { return method() == "POST" || method() == "PUT"; }
  // "path", "query" or "body".
  const char* place_of(std::string_view field) const;
  // Empty unless the path fits.
  std::optional<json::object> fields_in(std::string_view request_path) const;
};

const std::vector<Handler>& all_routes();

Response login_is_off();
std::vector<Handler> login_routes();
std::vector<Handler> file_routes();
std::vector<Handler> web_app_routes();

}  // namespace homeroom::server
