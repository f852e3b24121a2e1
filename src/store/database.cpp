#include "store/database.hpp"

#include "base/text.hpp"

namespace homeroom::store {

std::string Database::in_dialect(std::string_view query) const {
  const Dialect words = dialect();
  std::string sql = replace_all(query, "{{serial_key}}", words.serial_key);
  sql = replace_all(sql, "{{now_ms}}", words.now_ms);
  return replace_all(sql, "{{lock_schema}}", words.lock_schema);
}

Rows Database::run(std::string_view query, const Parameters& parameters) {
  const std::lock_guard lock{mutex_};
  return execute(in_dialect(query), parameters);
}

void Database::run_script(std::string_view script) {
  const std::lock_guard lock{mutex_};
  execute_script(in_dialect(script));
}

void Database::check(std::string_view query) {
  const std::lock_guard lock{mutex_};
  prepare(in_dialect(query));
}

void Database::transaction(const std::function<void()>& work) {
  const std::lock_guard lock{mutex_};
  if (is_in_transaction_) return work();
  run_script(dialect().begin);
  is_in_transaction_ = true;
  const std::shared_ptr<void> afterwards{nullptr, [&](void*) { is_in_transaction_ = false; }};
  try {
    work();
    run_script("COMMIT");
  } catch (...) {
    // The database may have rolled back already; the first failure is the one to report.
    const auto first_failure = std::current_exception();
    try {
      run_script("ROLLBACK");
    } catch (const std::exception&) {
      std::rethrow_exception(first_failure);
    }
    throw;
  }
}

}  // namespace homeroom::store
