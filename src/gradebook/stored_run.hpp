// Reads back a run that the ledger has kept.
#pragma once
#include "gradebook/kept_files.hpp"
#include "gradebook/run.hpp"

namespace homeroom::gradebook {

// With what staff have changed. It takes an id or the start of one, and throws unless there is one
// such run that is the viewer's or is shared with them, and it has completed.
Run read_run(store::Database& database, store::Owner viewer, const std::string& run_id,
             const std::optional<std::string>& only_submission = {});
// The same, with no submission.
Run read_summary(store::Database& database, store::Owner viewer, const std::string& run_id);
void read_similar_sources(store::Database& database, Run& run);

std::vector<KeptFile> files_of(store::Database& database, const Run& run,
                               const SubmissionResult& result);
// Throws unless that file's bytes were kept.
std::string bytes_of(store::Database& database, const Run& run, const SubmissionResult& result,
                     const std::string& path);

SubmissionResult result_in(const store::Row& row);
// Under which the bytes of one of a submission's files are kept.
std::string key_of_bytes(const std::string& work, const std::string& path);

}  // namespace homeroom::gradebook
