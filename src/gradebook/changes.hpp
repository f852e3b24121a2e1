// What staff change in a submission's result.
//
// A stored result is never edited. Changes are a log beside it, each tied to the files that it was
// made for, and are applied whenever a run is read. So a regrade keeps them, and a new attempt does
// not.
#pragma once
#include "gradebook/run.hpp"

namespace homeroom::gradebook {

struct Change {
  enum class Kind { criterion, comment, accept, adjust, total };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, criterion, comment, accept, adjust, total)

  Kind kind{};
  std::optional<std::string> criterion;
  std::optional<double> points;
  std::optional<std::string> comment;
  std::vector<std::string> flags;  // that whoever accepted it had seen
  bool is_models = false;          // a proposal that was accepted as it stood
  std::string author;
  Instant changed_at;
  std::string run_id;
  std::string work;
};
BOOST_DESCRIBE_STRUCT(Change, (),
                      (kind, criterion, points, comment, flags, is_models, author, changed_at,
                       run_id, work))

void apply_staff_changes(store::Database& database, Run& run);
// By submission, oldest first.
std::map<std::string, std::vector<Change>> changes_in(store::Database& database, const Run& run,
                                                      const std::optional<std::string>& only = {});
std::vector<Change> changes_with_typed_comments(store::Database& database, const Run& run);

Error stale_view_of(const SubmissionResult& result);
// Throws that if `result` is not at the latest version.
void record_changes(store::Database& database, const Run& run, const SubmissionResult& result,
                    std::vector<Change> changes, const std::string& author);

}  // namespace homeroom::gradebook
