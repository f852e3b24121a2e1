#include "workflow/create.hpp"

#include "base/error.hpp"
#include "operations/declare.hpp"
#include "operations/shapes.hpp"

namespace homeroom::operations {
namespace {

using workflow::DestinationKind;

struct CreateInput : workflow::CreateRequest, Delegation {};
BOOST_DESCRIBE_STRUCT(CreateInput, (workflow::CreateRequest, Delegation), ())

struct Producer {
  std::string type = "service";
  std::string name = ServiceInfo{}.name;
  std::string slug = ServiceInfo{}.slug;
};
BOOST_DESCRIBE_STRUCT(Producer, (), (type, name, slug))

struct ProvenanceInputs {
  canvas::Id assignment_id = 0;
  workflow::Route route;
};
BOOST_DESCRIBE_STRUCT(ProvenanceInputs, (), (assignment_id, route))

struct Provenance {
  std::string artifact_id;
  std::string kind;
  Producer producer;
  ProvenanceInputs inputs;
  std::string validation_status = "pending";
  std::optional<std::string> execution_status;
  std::vector<std::string> lineage;
  Instant generated_at;
};
BOOST_DESCRIBE_STRUCT(Provenance, (),
                      (artifact_id, kind, producer, inputs, validation_status, execution_status,
                       lineage, generated_at))

struct Details {
  std::vector<Provenance> artifact_provenance;
  std::vector<std::string> files_created;
  Omittable<bool> files_uploaded;
  Omittable<std::vector<workflow::CourseHit>> course_context;
};
BOOST_DESCRIBE_STRUCT(Details, (),
                      (artifact_provenance, files_created, files_uploaded, course_context))

struct TaskResult {
  std::string status = "completed";
  std::string task_id;
  ServiceInfo service;
  RequestEcho request;
  AssignmentSummary assignment;
  workflow::Route route;
  std::vector<std::string> type_reasons;
  std::vector<workflow::Artifact> artifacts;
  bool reused = false;
  Details details;
  std::vector<std::string> warnings;
};
BOOST_DESCRIBE_STRUCT(TaskResult, (),
                      (status, task_id, service, request, assignment, route, type_reasons,
                       artifacts, reused, details, warnings))

TaskResult run(Context& context, const CreateInput& input) {
  if (input.enable_delegated_evaluation || input.enable_delegated_execution) {
    throw Error{Code::usage,
                {"This version cannot hand steps to other agents",
                 "Leave the enable_delegated fields false."}};
  }

  const workflow::Reading reading = workflow::read_assignment(context, input);
  const auto [task_id, workspace] = workflow::create_workspace(context, input, reading);
  const Provenance provenance{.artifact_id = "artifact-1:" + workspace.artifact.kind,
                              .kind = workspace.artifact.kind,
                              .inputs = {reading.selection.assignment.id, workspace.route},
                              .lineage = {"local_workflow_generation"},
                              .generated_at = now()};
  TaskResult result{.task_id = task_id,
                    .request = echo(input, input, reading.selection.course_id),
                    .assignment = summarize(reading.selection.assignment),
                    .route = workspace.route,
                    .artifacts = {workspace.artifact},
                    .reused = workspace.reused,
                    .details = {{provenance}, workspace.files, {}},
                    .warnings = workspace.warnings};
  if (!workspace.reused) result.type_reasons = reading.verdict.reasons;
  if (!workspace.context.empty()) result.details.course_context = workspace.context;
  // The files land in one commit or the run fails.
  if (workspace.route.destination == DestinationKind::github) result.details.files_uploaded = true;
  return result;
}

View present(const TaskResult& output) {
  const workflow::Artifact& artifact = output.artifacts.front();
  View view = assignment_view(output.assignment, output.route.assignment_type);
  view.add_each("because", output.type_reasons);
  if (output.route.language) view.rows.push_back({"language", *output.route.language});
  for (const auto& hit : output.details.course_context.value_or(std::vector<workflow::CourseHit>{}))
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
  return view;
}

}  // namespace

Operation create() {
  FieldNotes notes = workspace_notes();
  notes.push_back({"public", "Make the repository public, brief and course files included"});
  notes.push_back({"new", "Make a second workspace, though one exists"});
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
      notes, run, present);
}

}  // namespace homeroom::operations
