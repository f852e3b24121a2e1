// Keeps a run's results in the store.
#pragma once
#include <mutex>
#include <optional>

#include "gradebook/run.hpp"

namespace homeroom::gradebook {

using namespace grading;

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

}  // namespace homeroom::gradebook
