// Grades a class on every core. Results are stored as they come, so that a run which is cut off
// carries on, and a later one grades only what has changed.
#pragma once
#include "gradebook/run.hpp"

namespace homeroom::staff {

using namespace gradebook;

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

constexpr std::int64_t most_jobs = 256;
// How many submissions a process grades at once.
std::size_t jobs_in(const Settings& settings);

Run grade_class(const RunRequest& request, const Settings& settings, store::Database& database,
                const Progress& progress);

// What a run's task keeps as its result. The submissions are in the ledger.
json::value summary_of(const Run& run);

}  // namespace homeroom::staff
