// Grades a class on every core. Results are stored as they come, so that a run which is cut off
// carries on, and a later one grades only what has changed.
#pragma once
#include <filesystem>

#include "core/context.hpp"
#include "gradebook/run.hpp"
#include "grading/copying/teams.hpp"
#include "grading/environments.hpp"
#include "staff/pull.hpp"
#include "tasks/task.hpp"

namespace homeroom::staff {

struct RunRequest {
  std::filesystem::path spec;
  // Without them, they are pulled from Canvas, or else are those of the run that is continued.
  std::filesystem::path submissions;
  std::size_t jobs = 1;
  bool reuses_results = true;
  llm::ModelChat* reviewer = nullptr;          // with none, nothing is sent to any model
  std::optional<std::filesystem::path> brief;  // in place of the spec's
  std::vector<std::string> earlier;            // terms' submissions, to compare these with
  grading::Teams teams;
  std::optional<std::string> only;  // a submission's id
  PullRequest pull;                 // its ids also say what a zip is of
  std::optional<std::string> continue_run_id;
  std::optional<double> canvas_points;            // for a zip, which does not say
  std::optional<double> total;                    // of an autograder
  std::optional<std::filesystem::path> solution;  // must pass every test
  std::optional<std::string> image;
  bool adds_rubric = false;  // Canvas's, to an autograder

  // For a watch: brings this run up to date, and starts no new one. It does nothing if that run is
  // settled.
  std::optional<std::string> live_run_id;
  std::map<std::string, grading::TestReport> known_reports;  // by each attempt's source
  std::optional<std::string> known_spec;  // the digest that the spec must still have

  bool is_upload = false;  // then its spec may name no outside path
  // For a run from the queue, whose caller records how it ends.
  tasks::Task* task = nullptr;
  std::function<void(std::size_t submissions)> before_grading;  // may throw
  // For a user of a server, whose spec keeps within the server's means.
  std::optional<Seconds> guest_time;
};

grading::Spec spec_for(const RunRequest& request);
grading::Host host_for(Context& context, const RunRequest& request, const grading::Spec& spec);
// How many submissions a process grades at once.
std::size_t jobs_in(const Settings& settings);

// Returns the id of the run, which gradebook/stored_run.hpp reads.
std::string grade_class(Context& context, const RunRequest& request);

}  // namespace homeroom::staff
