#include "gradebook/ledger.hpp"

#include <set>

#include "base/codec.hpp"
#include "gradebook/stored_run.hpp"
#include "store/queries.hpp"

namespace homeroom::gradebook {
namespace {

std::string_view sql(std::string_view name) { return store::query("gradebook/ledger.sql", name); }

}  // namespace

Ledger::Ledger(store::Database& database, store::Owner owner, tasks::Task& task,
               bool reuses_results)
    : database_{database},
      task_{task},
      key_{{"owner_id", owner.id}, {"run_id", task.id()}, {"any_run", reuses_results ? 1 : 0}} {}

std::optional<SubmissionResult> Ledger::find(const std::string& digest) {
  store::Parameters row = key_;
  row["digest"] = digest;
  const auto rows = database_.run(sql("find"), row);
  return rows.empty() ? std::nullopt : std::optional{result_in(rows[0])};
}

void Ledger::add(const SubmissionResult& result, const std::string& digest) {
  queue(sql("save"), result, result.status == Status::not_graded ? store::Value{} : digest);
}

void Ledger::add_reviewed(const SubmissionResult& result) {
  queue(sql("save_reviewed"), result, {});
}

void Ledger::queue(std::string_view query, const SubmissionResult& result, store::Value digest) {
  store::Parameters row = key_;
  row["submission_id"] = result.id;
  row["digest"] = std::move(digest);
  row["result"] = stored_json(result);
  const std::lock_guard lock{mutex_};
  unsaved_.push_back({query, std::move(row)});
}

void Ledger::save() {
  std::vector<Write> writes;
  {
    const std::lock_guard lock{mutex_};
    writes.swap(unsaved_);
  }
  if (writes.empty()) return;
  task_.lease().while_held([&] {
    for (const auto& [query, row] : writes) database_.run(query, row);
  });
}

void Ledger::keep_only(const std::vector<SubmissionResult>& results) {
  save();
  std::set<std::string_view> ids;
  for (const SubmissionResult& each : results) ids.insert(each.id);
  for (const store::Row& stored : database_.run(sql("ids"), key_)) {
    if (ids.contains(stored.text("submission_id"))) continue;
    store::Parameters row = key_;
    row["submission_id"] = stored.text("submission_id");
    task_.lease().while_held([&] { database_.run(sql("drop"), row); });
  }
}

void Ledger::queue_exhibit(const std::string& key, const json::value& content) {
  store::Parameters row = key_;
  row.insert({{"key", key}, {"content", compact_json(content)}});
  const std::lock_guard lock{mutex_};
  unsaved_.push_back({sql("save_exhibit"), std::move(row)});
}

void Ledger::add_files(const std::string& work, const Files& files) {
  const KeptFiles kept = files_to_keep(files);
  queue_exhibit(work, to_json(kept.list));
  for (const auto& [path, bytes] : kept.base64)
    queue_exhibit(key_of_bytes(work, path), json::value(bytes));
}

void Ledger::add_similar_sources(const std::vector<ComparedFile>& sources) {
  queue_exhibit(task_.id(), to_json(sources));
}

}  // namespace homeroom::gradebook
