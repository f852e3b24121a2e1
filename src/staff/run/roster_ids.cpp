#include "staff/run/roster_ids.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace homeroom::staff {

void keep_only(const std::string& id, grading::Roster& roster) {
  std::erase_if(roster.handins, [&](const grading::Handin& each) {
    const bool is_member = each.pulled && std::ranges::count(each.pulled->state.members,
                                                             parse_number<std::int64_t>(id)) > 0;
    if (each.id != id && !is_member) roster.other_names.push_back(each.name);
    return each.id != id && !is_member;
  });
  roster.absent.clear();
  if (!roster.handins.empty()) return;
  throw Error{
      Code::not_found,
      {compose("No submission has the id {}", id), "Give {--only} an id that a whole run shows."}};
}

void keep_ids_of_groups(grading::Roster& roster, const std::set<std::string>& known) {
  for (grading::Handin& each : roster.handins) {
    if (!each.pulled || known.contains(each.id)) continue;
    for (const std::int64_t member : each.pulled->state.members) {
      if (known.contains(std::to_string(member))) each.id = std::to_string(member);
    }
  }
}

}  // namespace homeroom::staff
