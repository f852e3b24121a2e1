// Grading, which `demo` does too.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "core/operation.hpp"
#include "staff/run/class_run.hpp"

namespace homeroom::operations {

struct GradeInput {
  std::string spec;
  std::string submissions;
  std::optional<std::string> out;
  std::optional<std::int64_t> jobs;
  std::optional<std::int64_t> assignment_id;
  bool no_cache = false;
  bool review = false;
  std::optional<std::string> brief;
  std::vector<std::string> earlier;
  std::optional<std::string> groups;
  std::optional<std::int64_t> course_id;
  std::optional<std::string> course;
  std::optional<std::string> as_of;
  std::optional<std::string> only;
};
BOOST_DESCRIBE_STRUCT(GradeInput, (),
                      (spec, submissions, out, jobs, assignment_id, no_cache, review, brief,
                       earlier, groups, course_id, course, as_of, only))

struct Graded : gradebook::Run {
  std::optional<std::string> out;
};
BOOST_DESCRIBE_STRUCT(Graded, (gradebook::Run), (out))

// A time with no zone is this machine's.
std::optional<Instant> time_in(const std::optional<std::string>& typed);
FieldNotes pull_notes();

// For `similarity` too.
FieldNotes with_background_notes(FieldNotes notes);
grading::Teams teams_in(const std::optional<std::string>& file);
// Before the work, so that a folder which cannot be written does not cost a whole run.
void make_report_folder(const std::string& out, const std::string& submissions);

Graded grade_and_report(Context& context, const GradeInput& input);

}  // namespace homeroom::operations
