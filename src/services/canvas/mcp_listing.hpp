// Lists courses and assignments through a Canvas MCP server, which is given the user's token.
#pragma once
#include "base/http.hpp"
#include "services/canvas/model.hpp"

namespace homeroom::canvas {

struct McpServer {
  http::Client& http;
  Url url;
  http::Endpoint canvas;
};

// Each throws if the server fails, and is empty if its answer may be incomplete.
std::optional<std::vector<Course>> courses_through(const McpServer& server);
std::optional<std::vector<Assignment>> assignments_through(const McpServer& server, Id course_id);

}  // namespace homeroom::canvas
