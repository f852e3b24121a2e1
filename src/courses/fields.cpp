#include "courses/fields.hpp"

#include "base/json.hpp"

namespace homeroom::courses {

FieldNotes source_notes() {
  return {
      {"course_export", "Read this .imscc course export instead of Canvas", "FILE", Reach::local}};
}

FieldNotes course_notes() {
  return {{.name = "course_id",
           .help = "The course's id",
           .placeholder = "ID",
           .required_remotely = true},
          {"course", "The course's code, in place of its id", "CODE", Reach::local},
          source_notes().front()};
}

AssignmentSummary summarize(const canvas::Assignment& assignment) {
  const std::string own_state = string_at(assignment.submission, "/workflow_state");
  return {.id = assignment.id,
          .name = assignment.name,
          .due_at = assignment.due_at,
          .workflow_state = own_state.empty() ? assignment.workflow_state : own_state,
          .is_completed = assignment.is_handed_in()};
}

}  // namespace homeroom::courses
