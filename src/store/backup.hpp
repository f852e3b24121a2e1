// Copies a whole store to a file and back. The file is itself an SQLite store, whichever database
// it came from, so the migrations that keep a store opening do the same for it.
#pragma once
#include "base/described.hpp"
#include "store/database.hpp"

namespace homeroom::store {

struct TableSize {
  std::string table;
  std::int64_t rows = 0;
};
BOOST_DESCRIBE_STRUCT(TableSize, (), (table, rows))

// The file appears only once it is whole, and replaces none.
std::vector<TableSize> back_up(Database& database, const std::filesystem::path& file);

enum class Existing { refused, replaced };
// All or nothing. Work that is under way loses its lease, and so can record nothing more.
std::vector<TableSize> restore(Database& database, const std::filesystem::path& file,
                               const std::filesystem::path& scratch, Existing existing);

}  // namespace homeroom::store
