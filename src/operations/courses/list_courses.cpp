#include "base/text.hpp"
#include "core/declare.hpp"
#include "courses/fields.hpp"
#include "courses/listing.hpp"

namespace homeroom::operations {
namespace {

struct Courses {
  std::vector<canvas::Course> courses;
};
BOOST_DESCRIBE_STRUCT(Courses, (), (courses))

Courses handle_list_courses(Context& context, const courses::SourceChoice& input) {
  return {courses::list_courses(context, input)};
}

View present_list_courses(const Courses& output) {
  View view{.headings = {"ID", "NAME", "CODE"},
            .closing = "Total: " + counted(output.courses.size(), "course")};
  for (const auto& course : output.courses) {
    view.rows.push_back({std::to_string(course.id), course.name, course.course_code.value_or("")});
  }
  return view;
}

}  // namespace

Operation list_courses() {
  return declare({.name = "list_courses",
                  .command = "list-courses",
                  .route = Route{"GET", "/courses"},
                  .caller = Caller::user,
                  .effect = Effect::reads,
                  .summary = "List the courses that you are enrolled in",
                  .examples = {"homeroom list-courses"},
                  .in_app = "the Courses page"},
                 courses::source_notes(), handle_list_courses, present_list_courses);
}

}  // namespace homeroom::operations
