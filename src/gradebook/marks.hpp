// Keeps staff's marks in the store.
#pragma once
#include <map>

#include "gradebook/run.hpp"

namespace homeroom::gradebook {

// The assignment's, by student and oldest first.
std::map<std::string, Marks> marks_in(store::Database& database, const Run& run,
                                      const std::optional<std::string>& only = {});
Marks marks_with_typed_comments(store::Database& database, const Run& run);

Error stale_view_of(const SubmissionResult& result);
// Throws that if `result` is not at the latest version.
void record_marks(store::Database& database, const Run& run, const SubmissionResult& result,
                  Marks marks, const std::string& author);

}  // namespace homeroom::gradebook
