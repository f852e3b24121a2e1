// One SQL interface over SQLite and PostgreSQL, so that each query is written once.
#pragma once
#include <condition_variable>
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

#include "base/clock.hpp"
#include "base/error.hpp"

namespace homeroom::store {

// For a column of the type {{bytes}}, which is always named `bytes`. They must outlive the query.
struct Blob {
  std::string_view bytes;
};
using Value = std::variant<std::nullptr_t, std::int64_t, std::string, Blob>;
template <class T>
Value or_null(const std::optional<T>& value) {
  return value ? Value{*value} : Value{};
}
// Bound to `:name` in the query.
using Parameters = std::map<std::string, Value>;

struct Row {
  std::map<std::string, std::optional<std::string>> columns;

  const std::optional<std::string>& optional_text(const std::string& name) const {
    return columns.at(name);
  }
  const std::string& text(const std::string& name) const { return columns.at(name).value(); }
  std::optional<std::int64_t> optional_integer(const std::string& name) const {
    return optional_text(name) ? std::optional{integer(name)} : std::nullopt;
  }
  std::int64_t integer(const std::string& name) const { return std::stoll(text(name)); }
  std::optional<Instant> time(const std::string& name) const {
    return optional_text(name) ? std::optional{instant_at(integer(name))} : std::nullopt;
  }
};
using Rows = std::vector<Row>;

// An SQLite file that can no longer be read.
struct Damaged : Error {
  using Error::Error;
};

class Connection;

// Thread-safe. Writes take turns on one connection; a SELECT that would have to wait gets another.
class Database {
 public:
  using Connect = std::function<std::unique_ptr<Connection>()>;
  explicit Database(Connect connect);
  ~Database();

  Rows run(std::string_view query, const Parameters& parameters = {});
  // Several statements, with no parameters.
  void run_script(std::string_view script);
  // Reads whole tables as they all stood at one moment, while others go on writing.
  void read_snapshot(const std::vector<std::string>& tables,
                     const std::function<void(const std::string& table, Row&)>& visit);
  // Makes sure that the database's own files no longer hold what has been deleted, as far as it can
  // be told to. Not for use in a transaction.
  void scrub();
  // Throws if the query is not valid for this database, without running it.
  void check(std::string_view query);
  // Rolls back if `work` throws. Other threads' writes wait until it ends. One inside another is a
  // part of it.
  void transaction(const std::function<void()>& work);
  // The same, but those of threads that are waiting share one wait for the disk. `work` may run on
  // another thread, and again after a rollback.
  void shared_transaction(const std::function<void()>& work);

 private:
  struct Share;
  std::optional<Rows> run_on_reader(const std::string& sql, const Parameters& parameters);
  Connection& writer();
  std::string in_dialect(std::string_view query) const;

  Connect connect_;
  std::recursive_mutex writing_;
  std::unique_ptr<Connection> writer_;
  bool is_in_transaction_ = false;

  std::mutex mutex_;  // for those below
  std::vector<std::unique_ptr<Connection>> idle_readers_;
  std::size_t busy_readers_ = 0;
  std::vector<Share*> shares_;
  bool is_committing_shares_ = false;
  std::condition_variable shares_committed_;
};

std::unique_ptr<Database> connect_sqlite(const std::filesystem::path& file);
// Leaves the original as it is, even if it is in use.
void copy_sqlite(const std::filesystem::path& from, const std::filesystem::path& to);
std::unique_ptr<Database> connect_postgres(const std::string& url);

}  // namespace homeroom::store
