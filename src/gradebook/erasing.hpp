// Erases an assignment, with all that the store holds of its students.
#pragma once
#include <vector>

#include "store/store.hpp"

namespace homeroom::gradebook {

// The runs that erasing this one takes with it: all of its assignment's, or itself if it failed
// before it had one.
std::vector<std::string> runs_erased_with(store::Database& database, store::Owner owner,
                                          const std::string& run_id);

// Call it in a transaction, and Database::scrub() after that. It throws if one of them is under
// way. A file stays only if another of the owner's assignments holds the same bytes.
void erase_runs(store::Database& database, store::Owner owner,
                const std::vector<std::string>& run_ids);

// Erases the assignment if it has no run. Call it under store::lock_rows_of.
void erase_if_unused(store::Database& database, store::Owner owner,
                     const std::string& assignment_id);

}  // namespace homeroom::gradebook
