#include "core/declare.hpp"
#include "interop/creation.hpp"

namespace homeroom::interop {
namespace {

using workspaces::DestinationKind;

TaskResult handle_create(Context& context, const CreateInput& input) {
  return run_creation(context, input, nullptr);
}

View present_create(const TaskResult& output) {
  const workspaces::Artifact& artifact = output.artifacts.front();
  View view = assignment_view(output.assignment, output.route.assignment_type);
  view.add_each("because", output.type_reasons);
  if (output.route.language) view.rows.push_back({"language", *output.route.language});
  for (const auto& hit : output.details.course_context.value_or(std::vector<courses::CourseHit>{}))
    view.rows.push_back({"context", hit.section_title + " (" + hit.place() + ')'});
  view.add_each("file", output.details.files_created);
  view.rows.push_back(
      {name_of(output.route.destination), {artifact.path.value_or(artifact.url), Tone::good}});
  if (output.reused) {
    view.closing = "This workspace was already there, and nothing was changed.";
  } else if (output.route.destination == DestinationKind::github) {
    view.closing = "Start with: git clone " + artifact.url;
  }
  view.warnings = output.warnings;
  for (const auto* step :
       {&output.details.delegated_execution, &output.details.delegated_evaluation}) {
    if (!*step) continue;
    view.rows.push_back({name_of((*step)->policy.capability_family), name_of((*step)->status)});
    if ((*step)->errors) view.warnings.push_back((*step)->errors->message);
  }
  return view;
}

}  // namespace

Operation create() {
  return declare(
      {.name = "create_destination",
       .command = "create-repo",
       .route = Route{"POST", "/create"},
       .caller = Caller::user,
       .effect = Effect::writes,
       .summary = "Turn an assignment into a GitHub repository, Notion page or folder",
       .examples =
           {"homeroom create-repo https://school.instructure.com/courses/12/assignments/345",
            "homeroom create-repo --course CS101",
            "homeroom create-repo --brief lab3.html --to lab3"}},
      create_notes(), handle_create, present_create);
}

}  // namespace homeroom::interop
