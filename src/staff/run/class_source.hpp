// Where a run's submissions come from, and which Canvas assignment it is for.
#pragma once
#include "staff/run/class_run.hpp"

namespace homeroom::staff {

struct ClassSource {
  std::optional<gradebook::Run> continued;
  std::optional<ClassInCanvas> canvas;  // if it is pulled
  std::optional<canvas::Assignment> assignment;
};

// Notes the assignment's ids and points in the run.
ClassSource find_class(Context& context, const RunRequest& request, const grading::Spec& spec,
                       gradebook::Run& run);

// With the spec's ids, where it names none.
courses::AssignmentChoice choice_for(courses::AssignmentChoice choice, const grading::Spec& spec);

// Throws unless an assignment could be worth that much.
double checked_points(double points);

}  // namespace homeroom::staff
