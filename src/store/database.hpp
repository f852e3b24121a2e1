// One SQL interface over SQLite and PostgreSQL, so that each query is written once.
#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/error.hpp"

namespace homeroom::store {

// For SQLite alone. The bytes must outlive the query.
struct Blob {
  std::string_view bytes;
};
using Value = std::variant<std::nullptr_t, std::int64_t, std::string, Blob>;
// Bound to `:name` in the query.
using Parameters = std::map<std::string, Value>;

struct Row {
  std::map<std::string, std::optional<std::string>> columns;

  const std::optional<std::string>& optional_text(const std::string& name) const {
    return columns.at(name);
  }
  const std::string& text(const std::string& name) const { return columns.at(name).value(); }
  std::int64_t integer(const std::string& name) const { return std::stoll(text(name)); }
};
using Rows = std::vector<Row>;

// An SQLite file that can no longer be read.
struct Damaged : Error {
  using Error::Error;
};

// The few places where the two databases spell SQL differently. Queries write `{{name}}`.
struct Dialect {
  std::string_view serial_key;  // the type of an id that the database assigns
  std::string_view now_ms;      // the database's clock, which all machines share
  std::string_view begin;
  std::string_view lock_schema;  // keeps other processes from migrating at the same time
};

// Thread-safe: calls take turns on one connection.
class Database {
 public:
  virtual ~Database() = default;

  Rows run(std::string_view query, const Parameters& parameters = {});
  // Several statements, with no parameters.
  void run_script(std::string_view script);
  // Throws if the query is not valid for this database, without running it.
  void check(std::string_view query);
  // Rolls back if `work` throws. Other threads wait until it ends. One inside another is a part of
  // it.
  void transaction(const std::function<void()>& work);

 private:
  virtual Dialect dialect() const = 0;
  virtual Rows execute(const std::string& sql, const Parameters& parameters) = 0;
  virtual void execute_script(const std::string& sql) = 0;
  virtual void prepare(const std::string& sql) = 0;
  std::string in_dialect(std::string_view query) const;

  std::recursive_mutex mutex_;
  bool is_in_transaction_ = false;
};

std::unique_ptr<Database> connect_sqlite(const std::filesystem::path& file);
std::unique_ptr<Database> connect_postgres(const std::string& url);

}  // namespace homeroom::store
