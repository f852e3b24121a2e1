// Grades submissions for a run that another process holds. See messages.hpp.
#pragma once
#include <stop_token>

#include "base/progress.hpp"
#include "base/settings.hpp"
#include "store/store.hpp"

namespace homeroom::staff {

struct DistributedRun {
  std::string id;
  store::Owner owner;
  std::string run_id;
};
// Of the runs that a worker with these credentials could hold itself.
std::vector<DistributedRun> open_distributed_runs(store::Database& database,
                                                  const std::vector<std::string>& credentials);
void close_abandoned_runs(store::Database& database);

// Until the run's tests have ended, or it is stopped. Throws if this machine cannot grade as the
// leader does.
void help_with(const DistributedRun& run, const Settings& settings, store::Database& database,
               const std::stop_token& stop, const Progress& log);

}  // namespace homeroom::staff
