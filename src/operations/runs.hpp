// Grading for a caller whose files were uploaded.
#pragma once
#include "grading/run.hpp"
#include "operations/operation.hpp"

namespace homeroom::operations {

struct RunChoice {
  std::string run_id;
};
BOOST_DESCRIBE_STRUCT(RunChoice, (), (run_id))
FieldNote run_note();

struct RunInput {
  std::string spec_upload_id;
  std::string submissions_upload_id;
  bool review = false;
  bool no_cache = false;
  std::optional<std::int64_t> assignment_id;
};
BOOST_DESCRIBE_STRUCT(RunInput, (),
                      (spec_upload_id, submissions_upload_id, review, no_cache, assignment_id))

json::value run_grade_task(Context& context, tasks::Task& task);
// Throws unless the run is the caller's and has completed.
grading::Run completed_run(Context& context, const RunChoice& choice);

}  // namespace homeroom::operations
