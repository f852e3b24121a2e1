#include "server/rosters.hpp"

#include <algorithm>

#include "base/crypto.hpp"

namespace homeroom::server {

void Rosters::forget_expired() {
  kept_.remove_if([now = SteadyClock::now()](const Kept& each) { return each.expires_at <= now; });
}

Rosters::Entry Rosters::add(agents::Roster agents) {
  if (kept_.size() >= options_.rosters)
    kept_.erase(std::ranges::min_element(kept_, {}, &Kept::expires_at));
  kept_.push_back({std::make_shared<NamedRoster>(random_token(), std::move(agents)),
                   deadline_after(options_.roster_life)});
  return kept_.back().roster;
}

Rosters::Entry Rosters::find(std::string_view id) {
  forget_expired();
  const auto found =
      std::ranges::find_if(kept_, [&](const Kept& each) { return each.roster->id == id; });
  if (found == kept_.end()) return nullptr;
  found->expires_at = deadline_after(options_.roster_life);
  return found->roster;
}

Rosters::Entry Rosters::latest() {
  forget_expired();
  return kept_.empty() ? nullptr : find(std::string{kept_.back().roster->id});
}

}  // namespace homeroom::server
