// Long work that survives a crash.
//
// A task holds the lease on its subject, so one process at a time works on it. Whoever next asks
// for the same thing picks up the task that did not complete: steps that completed give their
// stored results, and the step that was cut off runs again as a new attempt. So a step must be
// safe to repeat: it looks for its outside effect before it makes it. Every write is made under
// the lease, so a process that stalled and was replaced can record nothing.
#pragma once
#include <functional>
#include <string>

#include "base/json.hpp"
#include "tasks/lease.hpp"

namespace homeroom::tasks {

class Task {
 public:
  using Work = std::function<json::value()>;

  Task(store::Database& database, store::Owner owner, const std::string& subject,
       const json::value& request, const Progress& progress, LeaseTerms terms = {});

  const std::string& id() const { return id_; }
  Lease& lease() { return lease_; }

  // Runs the whole of the task, and records its result or its failure.
  json::value run(const Work& work);
  json::value step(const std::string& step_id, const Work& work);

 private:
  json::value record(std::string_view query_name, store::Parameters row, const Work& work);

  store::Database& database_;
  store::Owner owner_;
  Lease lease_;
  std::string id_;
};

}  // namespace homeroom::tasks
