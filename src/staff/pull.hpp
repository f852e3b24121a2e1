// Fetches a class's work from Canvas, and from the repositories that it names.
#pragma once
#include "courses/selection.hpp"
#include "staff/run/class_run.hpp"

namespace homeroom::staff {

struct PullRequest {
  courses::AssignmentChoice choice;  // what it leaves out is taken from the spec
  std::optional<Instant> as_of;
  std::optional<std::string> only;
};

// Each attempt is downloaded once, and kept in the data folder.
ClassInCanvas find_class(Context& context, PullRequest request, const grading::Spec& spec);

}  // namespace homeroom::staff
