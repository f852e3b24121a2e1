// Grading for a caller whose files were uploaded.
#pragma once
#include "core/operation.hpp"
#include "gradebook/run.hpp"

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
FieldNotes with_class_upload_notes(FieldNotes notes);

struct BackgroundFiles {
  std::vector<std::string> earlier;
  std::optional<std::string> groups;
};
BackgroundFiles write_background(Context& context, const BackgroundUploads& uploads,
                                 const std::filesystem::path& folder);

struct RunInput : BackgroundUploads {
  std::optional<std::string> spec_upload_id;
  std::optional<std::string> submissions_upload_id;
  std::optional<std::int64_t> course_id;
  std::optional<std::string> as_of;
  std::optional<std::string> only;
  bool review = false;
  bool no_cache = false;
  std::optional<std::int64_t> assignment_id;
};
BOOST_DESCRIBE_STRUCT(RunInput, (BackgroundUploads),
                      (spec_upload_id, submissions_upload_id, course_id, as_of, only, review,
                       no_cache, assignment_id))

json::value run_grade_task(Context& context, tasks::Task& task);
// The caller's own, or one that is shared with them.
tasks::Record run_record(Context& context, const std::string& run_id);
// Throws unless it has completed.
gradebook::Run completed_run(Context& context, const RunChoice& choice);

}  // namespace homeroom::operations
