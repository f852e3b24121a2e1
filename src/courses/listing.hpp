// Lists courses and assignments, through the Canvas MCP server if CANVAS_USE_MCP asks for that.
#pragma once
#include "courses/selection.hpp"

namespace homeroom::courses {

std::vector<canvas::Course> list_courses(Context& context, const SourceChoice& choice);
std::vector<canvas::Assignment> list_assignments(Context& context, const CourseChoice& choice);

}  // namespace homeroom::courses
