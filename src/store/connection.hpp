// One connection to SQLite or to PostgreSQL. Not thread-safe.
#pragma once
#include "store/database.hpp"

namespace homeroom::store {

// The few places where the two databases spell SQL differently. Queries write `{{name}}`.
struct Dialect {
  std::string_view serial_key;  // the type of an id that the database assigns
  std::string_view bytes;
  std::string_view now_ms;  // the database's clock, which all machines share
  std::string_view begin;
  std::string_view lock_schema;  // keeps other processes from migrating at the same time
  std::string_view skip_locked;  // passes over the rows that another worker is claiming
  std::string_view begin_snapshot;
  std::string_view lock_tables;  // keeps others from writing to any
  std::string_view sync_serial;  // makes new owners' ids follow those that were copied in
};

class Connection {
 public:
  virtual ~Connection() = default;

  virtual Dialect dialect() const = 0;
  virtual Rows execute(const std::string& sql, const Parameters& parameters) = 0;
  // Holds one row at a time.
  virtual void for_each_row(const std::string& sql, const std::function<void(Row&)>& visit) = 0;
  virtual void execute_script(const std::string& sql) = 0;
  virtual void prepare(const std::string& sql) = 0;
  virtual void reconnect_if_broken() {}
  virtual void scrub() {}
};

}  // namespace homeroom::store
