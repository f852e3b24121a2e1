// Keeps a run's results in the store.
#pragma once
#include <mutex>
#include <optional>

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
  void save();

 private:
  struct Write {
    std::string_view query;
    store::Parameters row;
  };
  void queue(std::string_view query, const SubmissionResult& result, store::Value digest);

  store::Database& database_;
  tasks::Task& task_;
  store::Parameters key_;
  std::mutex mutex_;
  std::vector<Write> unsaved_;
};

// By its id, or the start of it. Throws unless there is one such run, and it has ended.
Run read_run(store::Database& database, store::Owner owner, const std::string& run_id);

}  // namespace homeroom::grading
