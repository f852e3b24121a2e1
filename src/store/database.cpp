#include "store/database.hpp"

#include "base/text.hpp"
#include "store/connection.hpp"

namespace homeroom::store {
namespace {

constexpr std::size_t most_readers = 8;

}  // namespace

struct Database::Share {
  const std::function<void()>& work;
  std::optional<bool> is_committed;
};

Database::Database(Connect connect) : connect_{std::move(connect)}, writer_{connect_()} {}

Database::~Database() = default;

std::string Database::in_dialect(std::string_view query) const {
  if (!query.contains("{{")) return std::string{query};
  const Dialect words = writer_->dialect();
  std::string sql = replace_all(query, "{{serial_key}}", words.serial_key);
  sql = replace_all(sql, "{{bytes}}", words.bytes);
  sql = replace_all(sql, "{{now_ms}}", words.now_ms);
  sql = replace_all(sql, "{{skip_locked}}", words.skip_locked);
  sql = replace_all(sql, "{{lock_tables}}", words.lock_tables);
  sql = replace_all(sql, "{{sync_serial}}", words.sync_serial);
  return replace_all(sql, "{{lock_schema}}", words.lock_schema);
}

Connection& Database::writer() {
  if (!is_in_transaction_) writer_->reconnect_if_broken();
  return *writer_;
}

std::optional<Rows> Database::run_on_reader(const std::string& sql, const Parameters& parameters) {
  std::unique_ptr<Connection> reader;
  {
    const std::lock_guard lock{mutex_};
    if (busy_readers_ == most_readers) return std::nullopt;
    ++busy_readers_;
    if (!idle_readers_.empty()) {
      reader = std::move(idle_readers_.back());
      idle_readers_.pop_back();
    }
  }
  const auto give_back = [&](void*) {
    const std::lock_guard lock{mutex_};
    --busy_readers_;
    if (reader) idle_readers_.push_back(std::move(reader));
  };
  const std::shared_ptr<void> afterwards{nullptr, give_back};
  if (!reader) reader = connect_();
  reader->reconnect_if_broken();
  return reader->execute(sql, parameters);
}

Rows Database::run(std::string_view query, const Parameters& parameters) {
  const std::string sql = in_dialect(query);
  std::unique_lock lock{writing_, std::try_to_lock};
  if (!lock && sql.starts_with("SELECT")) {
    if (auto rows = run_on_reader(sql, parameters)) return std::move(*rows);
  }
  if (!lock) lock.lock();
  return writer().execute(sql, parameters);
}

void Database::run_script(std::string_view script) {
  const std::lock_guard lock{writing_};
  writer().execute_script(in_dialect(script));
}

void Database::read_snapshot(const std::vector<std::string>& tables,
                             const std::function<void(const std::string& table, Row&)>& visit) {
  const auto reader = connect_();  // closing it ends the transaction
  reader->execute_script(std::string{reader->dialect().begin_snapshot});
  for (const std::string& table : tables)
    reader->for_each_row("SELECT * FROM " + table, [&](Row& row) { visit(table, row); });
}

void Database::scrub() {
  const std::lock_guard lock{writing_};
  writer().scrub();
}

void Database::check(std::string_view query) {
  const std::lock_guard lock{writing_};
  writer().prepare(in_dialect(query));
}

void Database::transaction(const std::function<void()>& work) {
  const std::lock_guard lock{writing_};
  if (is_in_transaction_) return work();
  run_script(writer_->dialect().begin);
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

void Database::shared_transaction(const std::function<void()>& work) {
  Share own{work};
  std::unique_lock lock{mutex_};
  shares_.push_back(&own);
  shares_committed_.wait(lock,
                         [&] { return own.is_committed.has_value() || !is_committing_shares_; });
  if (!own.is_committed.has_value()) {
    is_committing_shares_ = true;
    lock.unlock();
    std::vector<Share*> shares{&own};
    bool is_committed = true;
    try {
      transaction([&] {
        {
          const std::lock_guard taking{mutex_};
          shares = shares_;
        }
        for (const Share* share : shares) share->work();
      });
    } catch (...) {
      is_committed = false;
    }
    lock.lock();
    for (Share* share : shares) share->is_committed = is_committed;
    std::erase_if(shares_, [](const Share* share) { return share->is_committed.has_value(); });
    is_committing_shares_ = false;
    shares_committed_.notify_all();
  }
  lock.unlock();
  // Alone, so that each gets its own outcome.
  if (!*own.is_committed) transaction(work);
}

}  // namespace homeroom::store
