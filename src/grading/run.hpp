// Grades a class on every core. Results are stored as they come, so that a run which is cut off
// carries on, and a later one grades only what has changed.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "base/progress.hpp"
#include "base/settings.hpp"
#include "grading/result.hpp"

namespace homeroom::store {
class Database;
}

namespace homeroom::grading {

struct RunRequest {
  std::filesystem::path spec;
  std::filesystem::path submissions;
  std::size_t jobs = 1;
  bool reuses_results = true;
};

struct Run {
  std::string run_id;
  std::string title;
  std::optional<std::int64_t> canvas_assignment_id;
  bool has_canvas_ids = false;
  std::int64_t reused = 0;  // results that were not worked out again
  std::vector<std::string> warnings;
  std::vector<SubmissionResult> submissions;
};
BOOST_DESCRIBE_STRUCT(Run, (),
                      (run_id, title, canvas_assignment_id, has_canvas_ids, reused, warnings,
                       submissions))

Run grade_class(const RunRequest& request, const Settings& settings, store::Database& database,
                const Progress& progress);

}  // namespace homeroom::grading
