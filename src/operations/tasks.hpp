// What the operations on one task share.
#pragma once
#include "operations/creation.hpp"
#include "operations/declare.hpp"

namespace homeroom::operations {

struct TaskChoice {
  std::string task_id;
};
BOOST_DESCRIBE_STRUCT(TaskChoice, (), (task_id))

inline FieldNote task_note() { return required("task_id", "The id that submitting the task gave"); }

inline tasks::Record task_of(Context& context, const TaskChoice& choice) {
  return tasks::find_task(context.database(), context.owner(), tasks::Kind::create, choice.task_id);
}

}  // namespace homeroom::operations
