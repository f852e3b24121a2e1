// What making a workspace gives, and where each part of that came from.
#pragma once
#include "interop/delegation/handoff.hpp"
#include "interop/shapes.hpp"

namespace homeroom::interop {

struct Provenance {
  std::string artifact_id;
  std::string kind;
  json::object producer;
  json::object inputs;
  std::string validation_status;
  std::optional<tasks::StepStatus> execution_status;
  std::vector<std::string> lineage;
  Instant generated_at;
};
BOOST_DESCRIBE_STRUCT(Provenance, (),
                      (artifact_id, kind, producer, inputs, validation_status, execution_status,
                       lineage, generated_at))

struct Policies {
  Omittable<delegation::Policy> execution;
  Omittable<delegation::Policy> evaluation;
};
BOOST_DESCRIBE_STRUCT(Policies, (), (execution, evaluation))

struct Details {
  std::vector<Provenance> artifact_provenance;
  std::vector<std::string> files_created;
  std::string code_digest;
  Omittable<bool> files_uploaded;
  Omittable<std::vector<courses::CourseHit>> course_context;
  Omittable<delegation::Delegated> delegated_execution;
  Omittable<delegation::Delegated> delegated_evaluation;
  Omittable<Policies> delegation_policy;
};
BOOST_DESCRIBE_STRUCT(Details, (),
                      (artifact_provenance, files_created, code_digest, files_uploaded,
                       course_context, delegated_execution, delegated_evaluation,
                       delegation_policy))

struct TaskResult {
  std::string status = "completed";
  ServiceInfo service;
  RequestEcho request;
  courses::AssignmentSummary assignment;
  workspaces::Routing route;
  std::vector<std::string> type_reasons;
  std::vector<workspaces::Artifact> artifacts;
  bool reused = false;
  Details details;
  Messages warnings;
};
BOOST_DESCRIBE_STRUCT(TaskResult, (),
                      (status, service, request, assignment, route, type_reasons, artifacts, reused,
                       details, warnings))

// Homeroom, as the producer of an artifact or the agent of a step.
json::object this_service();
void rebuild_provenance(TaskResult& result);
// In place of any earlier result of that step.
TaskResult with_delegated(TaskResult result, const delegation::Delegated& delegated);
// All that another agent is told: no text of the brief, no file and no token.
json::object arguments_for_agents(const TaskResult& result);

}  // namespace homeroom::interop
