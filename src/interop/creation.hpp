// The steps of a request to create: make the workspace, have it run, have it checked.
#pragma once
#include "interop/task_result.hpp"
#include "tasks/task.hpp"
#include "workspaces/destinations/destination.hpp"

namespace homeroom::interop {

struct CreateInput : workspaces::CreateRequest, Delegation {};
BOOST_DESCRIBE_STRUCT(CreateInput, (workspaces::CreateRequest, Delegation), ())
FieldNotes create_notes();
RequestEcho echo(const CreateInput& input, canvas::Id course_id);

struct Step {
  std::string id;
  std::string title;
  std::optional<delegation::Family> family;  // if it is delegated
};
const std::vector<Step>& all_steps();

// What a task keeps between its steps.
struct CreationState {
  std::optional<std::vector<std::string>> steps_left;  // all of them, if it is empty
  // Kept once it is chosen, since "the one due next" changes.
  std::optional<canvas::Id> assignment_id;
  std::optional<TaskResult> result;
  bool reruns_some_steps = false;
};
BOOST_DESCRIBE_STRUCT(CreationState, (), (steps_left, assignment_id, result, reruns_some_steps))

// With a task, it goes on from the task's state and records each step.
TaskResult run_creation(Context& context, const CreateInput& input, tasks::Task* task);
json::value run_create_task(Context& context, tasks::Task& task);

delegation::Handoff handoff_of(Context& context, const CreateInput& input, const TaskResult& result,
                               delegation::Family family);

}  // namespace homeroom::interop
