#include "interop/operations/tasks.hpp"

#include "base/text.hpp"
#include "core/queued.hpp"

namespace homeroom::interop {
namespace {

using tasks::Kind;

struct TaskHeading : tasks::TaskState {
  std::string task_id;
  ServiceInfo service;
  Omittable<std::int64_t> owner_user_id;
};
BOOST_DESCRIBE_STRUCT(TaskHeading, (tasks::TaskState), (task_id, service, owner_user_id))

struct TaskStatus : TaskHeading {
  RequestEcho request;
  std::optional<TaskResult> result;
};
BOOST_DESCRIBE_STRUCT(TaskStatus, (TaskHeading), (request, result))

struct ListedTask : tasks::TaskState {
  std::string task_id;
  RequestEcho request;
  std::optional<std::string> assignment_name;
};
BOOST_DESCRIBE_STRUCT(ListedTask, (tasks::TaskState), (task_id, request, assignment_name))

struct Tasks {
  std::vector<ListedTask> tasks;
};
BOOST_DESCRIBE_STRUCT(Tasks, (), (tasks))

struct ResumeInput : TaskChoice {
  std::optional<std::vector<std::string>> step_ids;
  bool force_full_rerun = false;
};
BOOST_DESCRIBE_STRUCT(ResumeInput, (TaskChoice), (step_ids, force_full_rerun))

// Clients poll this, so the stored JSON goes in as it is.
std::string status_text(Context& context, const tasks::Record& task) {
  TaskHeading heading{task, task.id};
  if (context.identity().account) heading.owner_user_id = context.owner().id;
  std::string text = compact_json(to_json(heading, wording_for(context)));
  const std::string_view result = task.result ? std::string_view{*task.result} : "null";
  text.reserve(text.size() + task.request.size() + result.size() + 32);
  text.pop_back();
  text.append(R"(,"request":)").append(task.request).append(R"(,"result":)").append(result);
  text += '}';
  return text;
}

std::string submit(Context& context, const CreateInput& input) {
  return status_text(context,
                     enqueue(context, Kind::create, to_json(echo(input, input.course_id.value()))));
}

std::string task_status(Context& context, const TaskChoice& input) {
  tasks::Record task = task_of(context, input);
  if (task.status == tasks::Status::queued && task.runs_on != credentials_of(context, Kind::create))
    task.progress = {"It was submitted with other tokens. Resume it to run it with today's."};
  return status_text(context, task);
}

Tasks all_tasks(Context& context, const ListInput& input) {
  Tasks output;
  for (const tasks::Record& task : latest(context, Kind::create, input)) {
    output.tasks.push_back({task, task.id, from_json_text<RequestEcho>(task.request)});
    if (task.result)
      output.tasks.back().assignment_name =
          string_at(from_json_text<json::value>(*task.result), "/assignment/name");
  }
  return output;
}

std::vector<std::string> selected_steps(Context& context, const ResumeInput& input) {
  std::vector<std::string> selected;
  for (const std::string& id : input.step_ids.value_or(std::vector<std::string>{})) {
    if (!trim(id).empty()) selected.emplace_back(trim(id));
  }
  if (!selected.empty()) return selected;
  for (const auto& [id, attempts] :
       tasks::attempts_of(context.database(), context.owner(), input.task_id)) {
    if (attempts.back().status != tasks::StepStatus::completed) selected.push_back(id);
  }
  return selected;
}

std::string resume(Context& context, const ResumeInput& input) {
  std::string queued;
  context.database().transaction([&] {
    const tasks::Record task = task_of(context, input);
    CreationState state{
        .steps_left = selected_steps(context, input),
        .assignment_id = from_json_text<CreationState>(task.state.value_or("{}")).assignment_id};
    if (task.result) {
      state.result = from_json_text<TaskResult>(*task.result);
      state.assignment_id = state.result->assignment.id;
    }
    state.reruns_some_steps = !input.force_full_rerun && task.status != tasks::Status::failed &&
                              task.result &&
                              std::ranges::count(*state.steps_left, all_steps().front().id) == 0;
    if (!state.reruns_some_steps) state = {.assignment_id = state.assignment_id};
    tasks::enqueue_again(context.database(), new_task(context, Kind::create), task.id,
                         to_json(state),
                         state.reruns_some_steps ? tasks::Result::kept : tasks::Result::cleared);
    queued = status_text(context, task_of(context, input));
  });
  context.on_task_queued()();
  return queued;
}

}  // namespace

Operation submit_task() {
  return declare_as_text<TaskStatus>(
      {.name = "submit_task",
       .route = Route{"POST", "/tasks", 202},
       .caller = Caller::user,
       .effect = Effect::writes,
       .summary = "Make an assignment's workspace in the background"},
      create_notes(), submit);
}

Operation get_task() {
  return declare_as_text<TaskStatus>({.name = "get_task_status",
                                      .route = Route{"GET", "/tasks/{task_id}"},
                                      .caller = Caller::user,
                                      .effect = Effect::reads,
                                      .summary = "Show how far a task is, and its result"},
                                     {task_note()}, task_status);
}

Operation list_tasks() {
  return declare({.name = "list_tasks",
                  .route = Route{"GET", "/tasks"},
                  .caller = Caller::user,
                  .effect = Effect::reads,
                  .summary = "List your tasks, newest first"},
                 list_notes(), all_tasks);
}

Operation resume_task() {
  return declare_as_text<TaskStatus>(
      {.name = "resume_task",
       .route = Route{"POST", "/tasks/{task_id}/resume", 202},
       .caller = Caller::user,
       .effect = Effect::writes,
       .summary = "Run a task's failed or blocked steps again, reusing what it has made"},
      {task_note(),
       {"step_ids", "The steps to run; by default, those that failed or were blocked"},
       {"force_full_rerun", "Run every step again"}},
      resume);
}

}  // namespace homeroom::interop
