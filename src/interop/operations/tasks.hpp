// What the operations on one task share.
#pragma once
#include "core/declare.hpp"
#include "interop/creation.hpp"

namespace homeroom::interop {

struct TaskChoice {
  std::string task_id;
};
BOOST_DESCRIBE_STRUCT(TaskChoice, (), (task_id))

inline FieldNote task_note() { return required("task_id", "The id that submitting the task gave"); }

inline tasks::Record task_of(Context& context, const TaskChoice& choice) {
  return tasks::find_task(context.database(), context.owner(), tasks::Kind::create, choice.task_id);
}

}  // namespace homeroom::interop
