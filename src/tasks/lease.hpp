// The right of one process to work on a subject, which lapses if that process stops renewing it.
#pragma once
#include <chrono>
#include <functional>
#include <set>
#include <string>
#include <thread>

#include "base/progress.hpp"
#include "store/store.hpp"

namespace homeroom::tasks {

struct LeaseTerms {
  std::chrono::milliseconds life = std::chrono::seconds{15};
  std::chrono::milliseconds renewal = std::chrono::seconds{5};
  std::chrono::milliseconds wait = std::chrono::minutes{10};  // with another holder
};

class Lease {
 public:
  // Waits while another holds it. A holder that died on this machine is not waited for.
  Lease(store::Database& database, store::Owner owner, const std::string& subject,
        const Progress& progress, LeaseTerms terms = {});
  ~Lease();

  // Runs `writes` in one transaction, or throws if the lease has passed to another.
  void while_held(const std::function<void()>& writes);

 private:
  bool try_to_take();
  bool renew();

  store::Database& database_;
  store::Parameters key_;
  std::jthread renewer_;
};

// Those that start so, and whose holders have neither died nor stalled.
std::set<std::string> held_subjects(store::Database& database, store::Owner owner,
                                    const std::string& start);
void remove_long_lapsed_leases(store::Database& database);

}  // namespace homeroom::tasks
