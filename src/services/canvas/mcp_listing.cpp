#include "services/canvas/mcp_listing.hpp"

#include "base/codec.hpp"
#include "services/mcp/client.hpp"

namespace homeroom::canvas {
namespace {

// The server reads only Canvas's first page.
constexpr std::size_t page_size = 100;

json::value ask(const McpServer& server, const char* tool, const json::object& arguments) {
  // Without the base URL, it would send the token to another school.
  mcp::Client client{server.http,
                     {.url = server.url,
                      .headers = {"x-canvas-api-key: " + server.canvas.token,
                                  "x-canvas-base-url: " + server.canvas.url.text},
                      .cancellation = {.deadline = deadline_after(std::chrono::seconds{15})}}};
  const json::value result = client.call({{"name", tool}}, arguments);
  // Its failures are prose, with no isError.
  auto value = parse_json(mcp::text_of(result));
  if (value && value_at(result, "/isError") != true) return std::move(*value);
  throw Error{Code::unavailable, {"The Canvas MCP server sent no list", ""}};
}

}  // namespace

std::optional<std::vector<Course>> courses_through(const McpServer& server) {
  const auto ids_by_name = from_json<json::object>(ask(server, "get_courses", {}));
  // Courses with one name count once, so a full page can look shorter.
  if (ids_by_name.empty() || ids_by_name.size() >= page_size * 4 / 5) return std::nullopt;
  std::vector<Course> courses;
  courses.reserve(ids_by_name.size());
  for (const auto& each : ids_by_name) courses.push_back({from_json<Id>(each.value()), each.key()});
  return courses;
}

std::optional<std::vector<Assignment>> assignments_through(const McpServer& server, Id course_id) {
  auto assignments = from_json<std::vector<Assignment>>(
      ask(server, "get_course_assignments", {{"course_id", std::to_string(course_id)}}));
  // It says nothing of the user's own submission, which is known only while nobody has one.
  if (assignments.empty() || assignments.size() >= page_size ||
      std::ranges::any_of(assignments, &Assignment::has_submitted_submissions))
    return std::nullopt;
  return assignments;
}

}  // namespace homeroom::canvas
