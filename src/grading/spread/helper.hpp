// Grades submissions for a run that another process holds. See parcels.hpp.
#pragma once
#include <stop_token>

#include "base/progress.hpp"
#include "base/settings.hpp"
#include "store/store.hpp"

namespace homeroom::grading {

struct Spread {
  std::string id;
  store::Owner owner;
  std::string run_id;
};
// Of the runs that a worker with these credentials could hold itself.
std::vector<Spread> open_spreads(store::Database& database,
                                 const std::vector<std::string>& credentials);
void close_abandoned_spreads(store::Database& database);

// Until the run's tests have ended, or it is stopped. Throws if this machine cannot grade as the
// leader does.
void help_with(const Spread& spread, const Settings& settings, store::Database& database,
               const std::stop_token& stop, const Progress& log);

}  // namespace homeroom::grading
