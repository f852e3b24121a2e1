// The part of a migration that SQL cannot do. Like the scripts, it is never edited once merged.
#pragma once
#include "store/database.hpp"

namespace homeroom::store {

// Turns the runs that were kept inside tasks into assignments, with their files and marks.
void move_runs_into_assignments(Database& database);

}  // namespace homeroom::store
