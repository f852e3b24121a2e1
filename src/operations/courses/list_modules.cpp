#include "base/text.hpp"
#include "core/declare.hpp"
#include "courses/fields.hpp"
#include "courses/selection.hpp"

namespace homeroom::operations {
namespace {

struct Modules {
  std::vector<canvas::Module> modules;
};
BOOST_DESCRIBE_STRUCT(Modules, (), (modules))

Modules handle_list_modules(Context& context, const courses::CourseChoice& input) {
  const auto course = courses::open_course(context, input);
  return {course.source->modules(course.course_id)};
}

View present_list_modules(const Modules& output) {
  View view{.headings = {"ID", "NAME", "ITEMS"},
            .closing = "Total: " + counted(output.modules.size(), "module")};
  for (const auto& module : output.modules) {
    view.rows.push_back(
        {std::to_string(module.id), module.name, std::to_string(module.items.size())});
  }
  return view;
}

}  // namespace

Operation list_modules() {
  return declare({.name = "list_course_modules",
                  .command = "list-modules",
                  .route = Route{"GET", "/courses/{course_id}/modules"},
                  .caller = Caller::user,
                  .effect = Effect::reads,
                  .summary = "List a course's modules",
                  .examples = {"homeroom list-modules --course-id 12"}},
                 courses::course_notes(), handle_list_modules, present_list_modules);
}

}  // namespace homeroom::operations
