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

struct BackgroundUploads {
  std::optional<std::string> earlier_upload_id;
  std::optional<std::string> groups_upload_id;
};
BOOST_DESCRIBE_STRUCT(BackgroundUploads, (), (earlier_upload_id, groups_upload_id))
// With that of submissions_upload_id too.
FieldNotes with_class_upload_notes(FieldNotes notes);

struct BackgroundFiles {
  std::vector<std::string> earlier;
  std::optional<std::string> groups;
};
BackgroundFiles write_background(Context& context, const BackgroundUploads& uploads,
                                 const std::filesystem::path& folder);

struct RunInput : BackgroundUploads {
  std::string spec_upload_id;
  std::string submissions_upload_id;
  bool review = false;
  bool no_cache = false;
  std::optional<std::int64_t> assignment_id;
};
BOOST_DESCRIBE_STRUCT(RunInput, (BackgroundUploads),
                      (spec_upload_id, submissions_upload_id, review, no_cache, assignment_id))

json::value run_grade_task(Context& context, tasks::Task& task);
// Throws unless the run is the caller's and has completed.
grading::Run completed_run(Context& context, const RunChoice& choice);

}  // namespace homeroom::operations
