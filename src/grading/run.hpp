// Grades a class on every core. Results are stored as they come, so that a run which is cut off
// carries on, and a later one grades only what has changed.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "base/progress.hpp"
#include "base/settings.hpp"
#include "grading/copying/findings.hpp"
#include "grading/copying/teams.hpp"
#include "grading/intake/roster.hpp"
#include "grading/spec/spec.hpp"
#include "services/llm/client.hpp"
#include "tasks/task.hpp"

namespace homeroom::grading {

struct CanvasPlace {
  std::string origin;
  std::int64_t course_id = 0;
  std::int64_t assignment_id = 0;

  std::string key() const {
    return origin + ' ' + std::to_string(course_id) + ' ' + std::to_string(assignment_id);
  }
};
BOOST_DESCRIBE_STRUCT(CanvasPlace, (), (origin, course_id, assignment_id))

struct ClassInCanvas {
  CanvasPlace place;
  std::optional<double> points_possible;
  std::function<Roster()> pull;
};

struct RunRequest {
  std::filesystem::path spec;
  std::filesystem::path submissions;
  std::size_t jobs = 1;
  bool reuses_results = true;
  llm::ModelChat* reviewer = nullptr;          // with none, nothing is sent to any model
  std::optional<std::filesystem::path> brief;  // in place of the spec's
  std::vector<std::string> earlier;            // terms' submissions, to compare these with
  Teams teams;
  std::optional<std::string> only;                           // a submission's id
  std::function<ClassInCanvas(const Spec&)> find_in_canvas;  // if there are no `submissions`
  // For a run from the queue, whose caller records how it ends. Its spec may name no outside path.
  tasks::Task* task = nullptr;
  std::function<void(std::size_t submissions)> before_grading;  // may throw
  // For a user of a server, whose spec runs no setup and keeps within the server's means.
  std::optional<Seconds> guest_time;
};

struct RunReview {
  std::string model;
  std::string address;
  std::optional<std::string> criteria_file;  // if they were drawn from the brief
  std::vector<std::string> prompts;          // the staff's own
  llm::Usage usage;
};
BOOST_DESCRIBE_STRUCT(RunReview, (), (model, address, criteria_file, prompts, usage))

struct Run {
  std::string run_id;
  std::string title;
  std::optional<std::int64_t> canvas_assignment_id;
  bool has_canvas_ids = false;
  std::int64_t reused = 0;  // results that were not worked out again
  std::vector<std::string> warnings;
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

constexpr std::int64_t most_jobs = 256;
// How many submissions a process grades at once.
std::size_t jobs_in(const Settings& settings);

Run grade_class(const RunRequest& request, const Settings& settings, store::Database& database,
                const Progress& progress);

// What a run's task keeps as its result. The submissions are in the ledger.
json::value summary_of(const Run& run);

}  // namespace homeroom::grading
