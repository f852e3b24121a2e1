#include "staff/run/class_source.hpp"

#include "gradebook/assignments.hpp"
#include "gradebook/stored_run.hpp"

namespace homeroom::staff {

namespace {

courses::AssignmentChoice with_ids(courses::AssignmentChoice choice,
                                   std::optional<std::int64_t> course_id,
                                   std::optional<std::int64_t> assignment_id) {
  if (!choice.url && !choice.course && !choice.course_id) choice.course_id = course_id;
  if (!choice.url && !choice.assignment_id) choice.assignment_id = assignment_id;
  return choice;
}

}  // namespace

ClassSource find_class(Context& context, const RunRequest& request, const grading::Spec& spec,
                       gradebook::Run& run) {
  store::Database& database = context.database();
  ClassSource source;
  PullRequest pull = request.pull;
  courses::AssignmentChoice& choice = pull.choice;
  const bool is_named = choice.url || choice.assignment_id || pull.as_of;
  std::optional<std::int64_t> course_id = spec.canvas_course_id;
  std::optional<std::int64_t> assignment_id = spec.canvas_assignment_id;
  if (request.continue_run_id) {
    const gradebook::Run named =
        gradebook::read_summary(database, run.owner, *request.continue_run_id);
    gradebook::require_own(named.owner, run.owner);
    source.continued = gradebook::read_current(database, named);
    // A cut-off that was forgotten would let later attempts in.
    if (!pull.as_of) pull.as_of = named.as_of;
    const auto known = gradebook::assignments_of(database, run.owner, named.scope).at(0);
    if (!course_id) course_id = known.canvas_course_id;
    if (!assignment_id) assignment_id = known.canvas_assignment_id;
  }
  choice = with_ids(choice, course_id, assignment_id);
  run.canvas_assignment_id = choice.assignment_id;
  if (const auto id = choice.course_id ? choice.course_id : course_id) run.canvas_course_id = *id;
  if (!request.submissions.empty() ||
      (source.continued && !source.continued->canvas && !is_named)) {
    if (!request.canvas_points || spec.parts.at(0).is_imported())
      source.assignment = assignment_in_canvas(context, choice);
    const auto points = request.canvas_points ? checked_points(*request.canvas_points)
                        : source.assignment   ? source.assignment->points_possible
                                              : std::nullopt;
    run.canvas_points = points             ? *points
                        : source.continued ? source.continued->canvas_points
                                           : Omittable<double>{};
    return source;
  }

  if (pull.as_of) run.as_of = *pull.as_of;
  pull.only = request.only;
  source.canvas = class_in_canvas(context, pull, spec);
  run.canvas = source.canvas->place;
  run.spec_digest = spec.digest;
  source.assignment = source.canvas->assignment;
  if (source.assignment->grading_type == "pass_fail") run.is_pass_fail = true;
  run.canvas_assignment_id = source.canvas->place.assignment_id;
  if (source.assignment->points_possible) run.canvas_points = *source.assignment->points_possible;
  return source;
}

courses::AssignmentChoice choice_for(courses::AssignmentChoice choice, const grading::Spec& spec) {
  return with_ids(std::move(choice), spec.canvas_course_id, spec.canvas_assignment_id);
}

double checked_points(double points) {
  if (points > 0 && points <= grading::most_points) return points;
  throw Error{
      Code::usage,
      {"{--points} takes a number above 0", "Give what the assignment is worth in Canvas."}};
}

}  // namespace homeroom::staff
