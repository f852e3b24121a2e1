// The input fields and the summary that operations on courses share.
#pragma once
#include <optional>
#include <string>

#include "core/operation.hpp"
#include "services/canvas/model.hpp"

namespace homeroom::courses {

FieldNotes source_notes();
FieldNotes course_notes();

struct AssignmentSummary {
  canvas::Id id = 0;
  std::string name;
  std::optional<Instant> due_at;
  std::optional<std::string> workflow_state;
  bool is_completed = false;
};
BOOST_DESCRIBE_STRUCT(AssignmentSummary, (), (id, name, due_at, workflow_state, is_completed))
AssignmentSummary summarize(const canvas::Assignment& assignment);

}  // namespace homeroom::courses
