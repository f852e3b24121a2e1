// One assignment, to be read in place.
#pragma once
#include "core/operation.hpp"
#include "workspaces/content.hpp"

namespace homeroom::operations {

struct AssignmentIds {
  canvas::Id course_id = 0;
  canvas::Id assignment_id = 0;
};
BOOST_DESCRIBE_STRUCT(AssignmentIds, (), (course_id, assignment_id))
FieldNotes assignment_id_notes();

workspaces::Reading read_brief(Context& context, const AssignmentIds& ids);

}  // namespace homeroom::operations
