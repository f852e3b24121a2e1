// What a run of grading found.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "base/progress.hpp"
#include "base/settings.hpp"
#include "grading/copying/findings.hpp"
#include "grading/copying/teams.hpp"
#include "grading/intake/roster.hpp"
#include "grading/review/review.hpp"
#include "grading/spec/spec.hpp"
#include "services/llm/client.hpp"
#include "tasks/task.hpp"

namespace homeroom::gradebook {

using namespace grading;

struct CanvasPlace {
  std::string origin;
  std::int64_t course_id = 0;
  std::int64_t assignment_id = 0;

  std::string key() const {
    return origin + ' ' + std::to_string(course_id) + ' ' + std::to_string(assignment_id);
  }
};
BOOST_DESCRIBE_STRUCT(CanvasPlace, (), (origin, course_id, assignment_id))

struct Run {
  std::string run_id;
  std::string title;
  std::optional<std::int64_t> canvas_assignment_id;
  bool has_canvas_ids = false;
  std::int64_t reused = 0;  // results that were not worked out again
  Messages warnings;
  Omittable<RunReview> review;
  Omittable<Similarity> similarity;
  Omittable<CanvasPlace> canvas;
  std::vector<Absent> absent;
  std::vector<Criterion> rubric;
  std::string scope;                         // runs with the same one share what staff have changed
  Omittable<double> canvas_points;           // that the assignment had when it was pulled
  Omittable<std::int64_t> canvas_course_id;  // as the spec gives it
  std::vector<SubmissionResult> submissions;
  store::Owner owner{};

  // The course that it was pulled from, or else the one that is named, or else the spec's.
  std::optional<std::int64_t> course_id(std::optional<std::int64_t> named) const {
    if (canvas) return canvas->course_id;
    if (named) return named;
    return canvas_course_id;
  }
};
BOOST_DESCRIBE_STRUCT(Run, (),
                      (run_id, title, canvas_assignment_id, has_canvas_ids, reused, warnings,
                       review, similarity, canvas, absent, rubric, scope, canvas_points,
                       canvas_course_id, submissions))

}  // namespace homeroom::gradebook
