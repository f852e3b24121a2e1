#include "base/text.hpp"
#include "interop/operations/tasks.hpp"

namespace homeroom::interop {
namespace {

using tasks::StepStatus;

struct StepFilters {
  std::optional<std::string> status;
  bool retried_only = false;
  bool delegated_only = false;
};
BOOST_DESCRIBE_STRUCT(StepFilters, (), (status, retried_only, delegated_only))

struct StepsInput : TaskChoice, StepFilters {};
BOOST_DESCRIBE_STRUCT(StepsInput, (TaskChoice, StepFilters), ())

struct Try {
  StepStatus status{};
  std::optional<Instant> started_at;
  std::optional<Instant> completed_at;
  std::optional<Instant> failed_at;
  std::optional<json::object> summary;
  std::optional<json::object> error;
};
BOOST_DESCRIBE_STRUCT(Try, (), (status, started_at, completed_at, failed_at, summary, error))

enum class Mode { local, delegated };
BOOST_DESCRIBE_ENUM(Mode, local, delegated)

struct ExecutionStep : Try {
  std::string task_id;
  std::string step_id;
  std::string title;
  std::int64_t position = 0;
  Mode mode{};
  std::optional<delegation::Family> capability_family;
  std::int64_t attempt_count = 0;
  std::int64_t retry_count = 0;
  std::optional<Instant> last_retry_at;
  std::vector<Try> retry_history;
  std::optional<json::object> agent;
  std::optional<json::object> policy;
  std::optional<json::object> result;
};
BOOST_DESCRIBE_STRUCT(ExecutionStep, (Try),
                      (task_id, step_id, title, position, mode, capability_family, attempt_count,
                       retry_count, last_retry_at, retry_history, agent, policy, result))

struct Steps {
  std::string task_id;
  StepFilters filters;
  std::vector<ExecutionStep> steps;
};
BOOST_DESCRIBE_STRUCT(Steps, (), (task_id, filters, steps))

struct Artifacts {
  std::string task_id;
  tasks::Status status{};
  std::vector<workspaces::Artifact> artifacts;
  std::vector<Provenance> provenance;
};
BOOST_DESCRIBE_STRUCT(Artifacts, (), (task_id, status, artifacts, provenance))

struct InspectInput : TaskChoice {
  std::string capability_family;
};
BOOST_DESCRIBE_STRUCT(InspectInput, (TaskChoice), (capability_family))

enum class Readiness { ready, blocked };
BOOST_DESCRIBE_ENUM(Readiness, ready, blocked)

struct Inspection {
  Readiness status{};
  std::string task_id;
  delegation::Family capability_family{};
  delegation::Candidate candidate;
  delegation::Policy policy;
  std::string requested_tool_name;
  std::optional<delegation::ToolSelection> tool_selection;
};
BOOST_DESCRIBE_STRUCT(Inspection, (),
                      (status, task_id, capability_family, candidate, policy, requested_tool_name,
                       tool_selection))

// The attempt's details hold the rest of T's fields.
template <class T>
T read_attempt(const Context& context, const tasks::StepRun& attempt) {
  T read = from_json<T>(attempt.details);
  read.status = attempt.status;
  read.started_at = attempt.started_at;
  (attempt.status == StepStatus::completed ? read.completed_at : read.failed_at) = attempt.ended_at;
  if (attempt.error) read.error = json::object{{"message", spelled_for(context, *attempt.error)}};
  return read;
}

bool passes(const ExecutionStep& step, const StepFilters& filters) {
  const auto wanted = split(ascii_lower(filters.status.value_or("")), ", ");
  return (wanted.empty() || std::ranges::count(wanted, name_of(step.status)) > 0) &&
         (!filters.retried_only || step.retry_count > 0) &&
         (!filters.delegated_only || step.mode == Mode::delegated);
}

Steps steps(Context& context, const StepsInput& input) {
  Steps output{task_of(context, input).id, input};
  auto attempts_by_step = tasks::attempts_of(context.database(), context.owner(), output.task_id);
  std::int64_t position = 0;
  for (const Step& each : all_steps()) {
    ++position;
    const auto& attempts = attempts_by_step[each.id];
    if (attempts.empty()) continue;
    auto step = read_attempt<ExecutionStep>(context, attempts.back());
    step.task_id = output.task_id;
    step.step_id = each.id;
    step.title = each.title;
    step.position = position;
    step.mode = each.family ? Mode::delegated : Mode::local;
    step.capability_family = each.family;
    step.attempt_count = std::ssize(attempts);
    step.retry_count = step.attempt_count - 1;
    if (step.retry_count > 0) step.last_retry_at = step.started_at;
    std::transform(attempts.begin(), attempts.end() - 1, std::back_inserter(step.retry_history),
                   [&](const tasks::StepRun& each) { return read_attempt<Try>(context, each); });
    if (passes(step, input)) output.steps.push_back(std::move(step));
  }
  return output;
}

Artifacts artifacts(Context& context, const TaskChoice& input) {
  const tasks::Record task = task_of(context, input);
  const auto result = from_json_text<TaskResult>(task.result.value_or("{}"));
  return {task.id, task.status, result.artifacts, result.details.artifact_provenance};
}

Inspection inspect(Context& context, const InspectInput& input) {
  const tasks::Record task = task_of(context, input);
  if (!task.result)
    throw Error{Code::wrong_state, {"The task has no result yet", "Wait for it, or resume it."}};
  delegation::Family family{};
  codec::read(json::value(input.capability_family), "capability_family", family);
  delegation::Handoff handoff = handoff_of(context, from_json_text<CreateInput>(task.request),
                                           from_json_text<TaskResult>(*task.result), family);
  Inspection output{
      Readiness::blocked,         task.id,          family,
      handoff.target().candidate, handoff.policy(), handoff.target().request.tool_name};
  if (!output.policy.allowed) return output;
  output.status = Readiness::ready;
  try {
    output.tool_selection = handoff.inspect();
  } catch (const Error& error) {
    if (error.code() != Code::usage) throw;
    throw Error{Code::no_tool, {error.cause(), error.remedy()}};
  }
  return output;
}

}  // namespace

Operation list_task_steps() {
  return declare(
      {.name = "list_task_steps",
       .route = Route{"GET", "/tasks/{task_id}/steps"},
       .caller = Caller::user,
       .effect = Effect::reads,
       .summary = "List a task's steps, each with its earlier attempts"},
      {task_note(),
       {"status", "Only these, separated by commas: running, completed, failed, blocked"},
       {"retried_only", "Only steps that were tried again"},
       {"delegated_only", "Only steps for other agents"}},
      steps);
}

Operation list_task_artifacts() {
  return declare({.name = "list_task_artifacts",
                  .route = Route{"GET", "/tasks/{task_id}/artifacts"},
                  .caller = Caller::user,
                  .effect = Effect::reads,
                  .summary = "List what a task made, and where each thing came from"},
                 {task_note()}, artifacts);
}

Operation inspect_delegation_tool() {
  return declare(
      {.name = "inspect_task_delegation_tool",
       .route = Route{"POST", "/tasks/{task_id}/inspect-delegation-tool"},
       .caller = Caller::user,
       .effect = Effect::reads,
       .summary = "Show which agent and tool a task's step would use, without calling it"},
      {task_note(), required("capability_family", "execution or evaluation")}, inspect);
}

}  // namespace homeroom::interop
