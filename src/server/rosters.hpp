// One owner's rosters, which outlive the connections that made them. In memory only.
#pragma once
#include <list>
#include <memory>

#include "server/options.hpp"

namespace homeroom::server {

struct NamedRoster {
  std::string id;
  agents::Roster agents;
};

class Rosters {
 public:
  using Entry = std::shared_ptr<const NamedRoster>;

  explicit Rosters(const Options& options) : options_{options} {}

  Entry add(agents::Roster agents);
  // Each counts as a use, and is null if there is none.
  Entry find(std::string_view id);
  Entry latest();

 private:
  struct Kept {
    Entry roster;
    SteadyClock::time_point expires_at;
  };
  void forget_expired();

  const Options& options_;
  std::list<Kept> kept_;  // oldest first
};

}  // namespace homeroom::server
