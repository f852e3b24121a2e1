#include "courses/listing.hpp"

#include <fmt/core.h>

#include "core/credentials.hpp"
#include "services/canvas/mcp_listing.hpp"

namespace homeroom::courses {
namespace {

template <class Ask>
auto through_mcp(Context& context, const SourceChoice& choice, Ask ask)
    -> std::invoke_result_t<Ask, canvas::McpServer> {
  if (choice.course_export) return std::nullopt;
  const auto url = canvas_mcp_url(context.settings());
  if (!url) return std::nullopt;
  const canvas::McpServer server{context.http(), *url,
                                 endpoint_of(canvas_service(), context.settings())};
  try {
    return ask(server);
  } catch (const Error&) {
    // What it said is left out, since it may quote the token.
    context.progress()(notice(fmt::format("{} failed, so Canvas is asked directly.", url->host)));
    return std::nullopt;
  }
}

}  // namespace

std::vector<canvas::Course> list_courses(Context& context, const SourceChoice& choice) {
  auto courses = through_mcp(context, choice, canvas::courses_through);
  return courses ? std::move(*courses) : open_source(context, choice)->courses();
}

std::vector<canvas::Assignment> list_assignments(Context& context, const CourseChoice& choice) {
  const OpenCourse course = open_course(context, choice);
  auto assignments = through_mcp(context, choice, [&](const canvas::McpServer& server) {
    return canvas::assignments_through(server, course.course_id);
  });
  return assignments ? std::move(*assignments) : course.source->assignments(course.course_id);
}

}  // namespace homeroom::courses
