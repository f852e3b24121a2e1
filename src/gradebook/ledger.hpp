// Writes a run's results to the store.
#pragma once
#include <mutex>

#include "gradebook/run.hpp"
#include "tasks/lease.hpp"

namespace homeroom::gradebook {

// Thread-safe. Results are written in batches, since each write waits for the disk.
class Ledger {
 public:
  // Without `reuses_results`, it finds only what this run stored before it was cut off.
  Ledger(store::Database& database, const Run& run, tasks::Lease& lease, bool reuses_results);

  // What a report depends on, besides the files.
  struct Basis {
    std::string conditions;  // a digest of the toolchain and of this build
    std::string digest;      // of those, the spec and the student
  };
  struct Earlier {
    TestReport report;
    bool is_current = false;  // or else the spec has changed since
  };
  // The owner's best report on the same student's same files, under the same conditions.
  std::optional<Earlier> find(const Attempt& attempt, const Basis& basis);
  void add(const Attempt& attempt, const TestReport& report, const Basis& basis);
  void add(const Attempt& attempt, const Proposal& proposal);
  void save();

  // `key` is a digest of all that was compared. False if no earlier run has that.
  bool reuse_similarity(const std::string& key);
  void add_similarity(const std::string& key, Similarity found);

  // Saves, drops what this run stored of other students before it was cut off, and numbers the run.
  std::int64_t finish(const RunSummary& summary, const std::set<std::string>& students);

 private:
  struct Write {
    std::string_view query;
    store::Parameters row;
  };
  store::Parameters row(store::Parameters more) const;
  void queue(std::string_view query, store::Parameters more);

  store::Database& database_;
  store::Owner owner_;
  tasks::Lease& lease_;
  store::Parameters key_;
  std::mutex mutex_;
  std::vector<Write> unsaved_;
};

// Where the text of a similar pair's file is.
struct SimilarFile {
  std::string id;
  std::string path;
  std::string digest;
};
BOOST_DESCRIBE_STRUCT(SimilarFile, (), (id, path, digest))

}  // namespace homeroom::gradebook
