#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "operations/declare.hpp"
#include "workflow/create.hpp"
#include "workflow/sample_course.hpp"

namespace homeroom::operations {
namespace {

struct DemoInput {
  std::string to = "homeroom-demo";
};
BOOST_DESCRIBE_STRUCT(DemoInput, (), (to))

struct DemoWorkspace {
  std::string assignment;
  workflow::Route route;
  std::string path;
};
BOOST_DESCRIBE_STRUCT(DemoWorkspace, (), (assignment, route, path))

struct Demo {
  std::string course_export;
  std::vector<DemoWorkspace> workspaces;
};
BOOST_DESCRIBE_STRUCT(Demo, (), (course_export, workspaces))

Demo run(Context& users_context, const DemoInput& input) {
  const fs::path folder = input.to;
  Demo demo{.course_export = (folder / "sample-course.imscc").string()};
  if (!fs::exists(demo.course_export))
    replace_file(demo.course_export, workflow::sample_course_export(now()));

  // With settings of its own, the demo touches no token and leaves nothing in the user's store.
  Context context{Settings{{{"HOMEROOM_DATA_DIR", (folder / ".store").string()}}, {}, {}},
                  users_context.progress()};
  workflow::CreateRequest request;
  request.course_export = demo.course_export;
  const auto course = workflow::open_course(context, request);
  for (const auto& assignment : course.source->assignments(course.course_id)) {
    request.assignment_id = assignment.id;
    request.to = (folder / portable_name(slug(assignment.name))).string();
    const auto created =
        workflow::create_workspace(context, request, workflow::read_assignment(context, request));
    demo.workspaces.push_back({assignment.name, created.workspace.route, *request.to});
  }
  return demo;
}

View present(const Demo& output) {
  View view{.headings = {"ASSIGNMENT", "TYPE", "WORKSPACE"}};
  for (const auto& [assignment, route, path] : output.workspaces) {
    const std::string type = name_of(route.assignment_type);
    view.rows.push_back(
        {assignment, route.language ? type + ", " + *route.language : type, {path, Tone::good}});
  }
  view.closing = fmt::format(
      "Open ASSIGNMENT.md in any of them. To see how one was routed:\n"
      "  homeroom plan --course-export {}\n"
      "For your own courses, run `homeroom login`.",
      output.course_export);
  return view;
}

}  // namespace

Operation demo() {
  return declare({.name = "demo",
                  .command = "demo",
                  .caller = Caller::local_owner,
                  .effect = Effect::writes,
                  .summary = "Make workspaces from a sample course, with no account or network",
                  .examples = {"homeroom demo", "homeroom demo --to try-homeroom"}},
                 {{"to", "Where to put them; homeroom-demo by default", "DIR", Reach::local}}, run,
                 present);
}

}  // namespace homeroom::operations
