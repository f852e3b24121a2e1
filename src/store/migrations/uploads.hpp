// Turns the base64 pieces of uploads into bytes, as a step of the migration to assignments.
#pragma once
#include "store/database.hpp"

namespace homeroom::store {

void move_uploads(Database& database);

}  // namespace homeroom::store
