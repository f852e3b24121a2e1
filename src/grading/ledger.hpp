// Keeps a run's results in the store.
#pragma once
#include <mutex>
#include <optional>

#include "grading/kept_files.hpp"
#include "grading/run.hpp"

namespace homeroom::grading {

// Thread-safe. Results are written in batches, since each write waits for the disk.
class Ledger {
 public:
  Ledger(store::Database& database, store::Owner owner, tasks::Task& task, bool reuses_results);

  // As it was after its tests, without any review.
  std::optional<SubmissionResult> find(const std::string& digest);
  void add(const SubmissionResult& result, const std::string& digest);
  void add_reviewed(const SubmissionResult& result);
  // For staff to read later.
  void add_files(const std::string& work, const Files& files);
  void add_similar_sources(const std::vector<ComparedFile>& sources);
  void save();
  // Saves, and drops what an attempt that was cut off recorded of others.
  void keep_only(const std::vector<SubmissionResult>& results);

 private:
  struct Write {
    std::string_view query;
    store::Parameters row;
  };
  void queue_exhibit(const std::string& key, const json::value& content);
  void queue(std::string_view query, const SubmissionResult& result, store::Value digest);

  store::Database& database_;
  tasks::Task& task_;
  store::Parameters key_;
  std::mutex mutex_;
  std::vector<Write> unsaved_;
};

// With what staff have changed. It takes an id or the start of one, and throws unless there is one
// such run that is the viewer's or is shared with them, and it has completed.
Run read_run(store::Database& database, store::Owner viewer, const std::string& run_id,
             const std::optional<std::string>& only_submission = {});
void read_similar_sources(store::Database& database, Run& run);

std::vector<KeptFile> files_of(store::Database& database, const Run& run,
                               const SubmissionResult& result);
// Throws unless that file's bytes were kept.
std::string bytes_of(store::Database& database, const Run& run, const SubmissionResult& result,
                     const std::string& path);

}  // namespace homeroom::grading
