// Takes what students handed in into their assignment's record.
//
// An attempt is read once. From then on its row is found by its source, and its files come from the
// store. It is queued until a run has a result for it.
#pragma once
#include "base/progress.hpp"
#include "gradebook/files.hpp"
#include "gradebook/run.hpp"
#include "tasks/lease.hpp"

namespace homeroom::gradebook {

struct TakenIn {
  Attempt attempt;
  std::shared_ptr<const Manifest> manifest;  // null if there is a failure
  std::optional<Message> failure;
};

// One for each hand-in, in order. Each hand-in then loads from the store. `width` are read at once.
std::vector<TakenIn> take_in(store::Database& database, const Run& run, grading::Roster& roster,
                             std::size_t width, tasks::Lease& lease, const Progress& progress);

// The students who have an attempt in the assignment.
std::set<std::string> students_of(store::Database& database, store::Owner owner,
                                  const std::string& assignment_id);

// Empty if the attempt could not be read.
Manifest manifest_of(store::Database& database, const Run& run, const Attempt& attempt);

// The class of `run`, to be graded again with nothing fetched. Throws unless all its files were
// kept.
grading::Roster stored_roster(const Run& run);

}  // namespace homeroom::gradebook
