// Opens the store, and says whose a row is.
#pragma once
#include <cstdint>
#include <memory>
#include <string>

#include "base/settings.hpp"
#include "store/database.hpp"

namespace homeroom::store {

// PostgreSQL when HOMEROOM_DATABASE_URL is set, else SQLite in the data folder; migrated.
std::unique_ptr<Database> open(const Settings& settings);
// Applies store/migrations/*.sql in order of name, each once, all or none.
void migrate(Database& database);

// Every row belongs to one Canvas user on one host, and every query names the owner.
struct Owner {
  std::int64_t id;
};
Owner find_or_add_owner(Database& database, const std::string& canvas_host,
                        std::int64_t canvas_user_id);

// Until the transaction ends, others that call this for the same owner wait.
void lock_rows_of(Database& database, Owner owner);

}  // namespace homeroom::store
