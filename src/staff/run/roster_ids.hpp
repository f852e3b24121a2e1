// Which submissions of a class a run takes, and under which ids.
#pragma once
#include <set>
#include <string>

#include "grading/intake/roster.hpp"

namespace homeroom::staff {

// Throws if no submission or member has that id.
void keep_only(const std::string& id, grading::Roster& roster);

// Canvas's zip names a group for whoever handed in, and a pull for its lowest id. Marks follow the
// id, so a group keeps the one that the assignment knows it by.
void keep_ids_of_groups(grading::Roster& roster, const std::set<std::string>& known);

}  // namespace homeroom::staff
