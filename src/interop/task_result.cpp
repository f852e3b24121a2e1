#include "interop/task_result.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"

namespace homeroom::interop {
namespace {

using delegation::Delegated;
using tasks::StepStatus;

const char* validation_status(const Omittable<Delegated>& evaluation) {
  if (!evaluation || evaluation->status == StepStatus::blocked) return "pending";
  return evaluation->status == StepStatus::completed ? "validated" : "validation_failed";
}

Provenance report_of(const Delegated& step, const std::vector<std::string>& artifact_ids) {
  const bool is_run = step.policy.capability_family == delegation::Family::execution;
  return {.artifact_id =
              is_run ? "delegated-execution:run-report" : "delegated-evaluation:validation-report",
          .kind = is_run ? "delegated_execution" : "delegated_evaluation",
          .producer = {{"type", "remote_agent"},
                       {"agent_id", step.agent.agent_id},
                       {"name", step.agent.name}},
          .inputs = {{is_run ? "executed_artifacts" : "evaluated_artifacts", to_json(artifact_ids)},
                     {"tool_name", step.request_summary.tool_name}},
          .validation_status = name_of(step.status),
          .lineage = artifact_ids,
          .generated_at = step.timing.completed_at};
}

}  // namespace

json::object this_service() {
  return {{"type", "service"}, {"name", ServiceInfo{}.name}, {"slug", ServiceInfo{}.slug}};
}

void rebuild_provenance(TaskResult& result) {
  Details& details = result.details;
  const auto before = std::exchange(details.artifact_provenance, {});
  const auto& execution = details.delegated_execution;
  const auto& evaluation = details.delegated_evaluation;
  std::vector<std::string> lineage{"local_workflow_generation"};
  if (execution)
    lineage.push_back(fmt::format("delegated_execution:{}", name_of(execution->status)));
  if (evaluation)
    lineage.push_back(fmt::format("delegated_evaluation:{}", name_of(evaluation->status)));

  std::vector<std::string> ids;
  for (const workspaces::Artifact& artifact : result.artifacts) {
    ids.push_back(fmt::format("artifact-{}:{}", ids.size() + 1, artifact.kind));
    details.artifact_provenance.push_back(
        {ids.back(), artifact.kind, this_service(),
         json::object{{"assignment_id", result.assignment.id}, {"route", to_json(result.route)}},
         validation_status(evaluation), execution ? std::optional{execution->status} : std::nullopt,
         lineage, before.empty() ? now() : before.front().generated_at});
  }
  if (execution) details.artifact_provenance.push_back(report_of(*execution, ids));
  if (evaluation) details.artifact_provenance.push_back(report_of(*evaluation, ids));
}

TaskResult with_delegated(TaskResult result, const Delegated& delegated) {
  Details& details = result.details;
  if (!details.delegation_policy) details.delegation_policy = Policies{};
  if (delegated.policy.capability_family == delegation::Family::execution) {
    details.delegated_execution = delegated;
    details.delegation_policy->execution = delegated.policy;
  } else {
    details.delegated_evaluation = delegated;
    details.delegation_policy->evaluation = delegated.policy;
  }
  rebuild_provenance(result);
  return result;
}

json::object arguments_for_agents(const TaskResult& result) {
  const Details& details = result.details;
  return {
      {"service", to_json(result.service)},
      {"assignment", to_json(result.assignment)},
      {"route", to_json(result.route)},
      {"artifacts", to_json(result.artifacts)},
      {"details",
       {{"files_created", to_json(details.files_created)},
        {"files_uploaded", to_json(details.files_uploaded)},
        {"course_context_count", details.course_context ? details.course_context->size() : 0}}}};
}

}  // namespace homeroom::interop
