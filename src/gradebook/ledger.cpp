#include "gradebook/ledger.hpp"

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "gradebook/files.hpp"
#include "store/queries.hpp"

namespace homeroom::gradebook {
namespace {

std::string_view ledger_sql(std::string_view name) {
  return store::query("gradebook/ledger.sql", name);
}

}  // namespace

Ledger::Ledger(store::Database& database, const Run& run, tasks::Lease& lease, bool reuses_results)
    : database_{database}, owner_{run.owner}, lease_{lease}, key_{run.key()} {
  key_["any_run"] = reuses_results ? 1 : 0;
}

store::Parameters Ledger::row(store::Parameters more) const {
  more.insert(key_.begin(), key_.end());
  return more;
}

std::optional<Ledger::Earlier> Ledger::find(const Attempt& attempt, const Basis& basis) {
  const auto rows = database_.run(ledger_sql("find"), row({{"student_id", attempt.id},
                                                           {"work", attempt.work.value()},
                                                           {"conditions", basis.conditions},
                                                           {"digest", basis.digest}}));
  if (rows.empty()) return std::nullopt;
  return Earlier{from_json_text<TestReport>(rows[0].text("report")),
                 rows[0].text("digest") == basis.digest};
}

void Ledger::add(const Attempt& attempt, const TestReport& report, const Basis& basis) {
  queue(ledger_sql("add_result"),
        {{"student_id", attempt.id},
         {"source", store::or_null(attempt.source)},
         {"work", store::or_null(attempt.work)},
         {"contents", store::or_null(attempt.contents)},
         {"conditions", report.failure ? store::Value{} : basis.conditions},
         {"digest", basis.digest},
         {"attempt", stored_json(attempt)},
         {"report", stored_json(report)}});
}

void Ledger::add(const Attempt& attempt, const Proposal& proposal) {
  queue(ledger_sql("add_proposal"),
        {{"student_id", attempt.id}, {"proposal", stored_json(proposal)}});
}

void Ledger::queue(std::string_view query, store::Parameters more) {
  store::Parameters whole = row(std::move(more));
  const std::lock_guard lock{mutex_};
  unsaved_.push_back({query, std::move(whole)});
}

void Ledger::save() {
  std::vector<Write> writes;
  {
    const std::lock_guard lock{mutex_};
    writes.swap(unsaved_);
  }
  if (writes.empty()) return;
  lease_.while_held([&] {
    for (const auto& [query, each] : writes) database_.run(query, each);
  });
}

bool Ledger::reuse_similarity(const std::string& key) {
  const store::Rows earlier = database_.run(ledger_sql("find_similarity"), row({{"key", key}}));
  if (!earlier.empty())
    queue(ledger_sql("add_similarity"), {{"key", key},
                                         {"similarity", earlier[0].text("similarity")},
                                         {"files", earlier[0].text("similar_files")}});
  return !earlier.empty();
}

void Ledger::add_similarity(const std::string& key, Similarity found) {
  const auto sources = std::exchange(found.sources, {}).value();
  lease_.while_held([&] {
    store::lock_rows_of(database_, owner_);
    std::vector<SimilarFile> files;
    for (const ComparedFile& each : sources) {
      files.push_back({each.id, each.path, sha256_hex(each.text)});
      store_file(database_, owner_, files.back().digest, each.text);
    }
    database_.run(
        ledger_sql("add_similarity"),
        row({{"key", key}, {"similarity", stored_json(found)}, {"files", stored_json(files)}}));
  });
}

std::int64_t Ledger::finish(const RunSummary& summary, const std::set<std::string>& students) {
  std::int64_t number = 0;
  lease_.while_held([&] {
    database_.run(ledger_sql("drop_proposals"), key_);
    save();
    for (const store::Row& stored : database_.run(ledger_sql("students"), key_)) {
      if (!students.contains(stored.text("student_id")))
        database_.run(ledger_sql("drop_result"), row({{"student_id", stored.text("student_id")}}));
    }
    database_.run(ledger_sql("unqueue"), key_);
    store::lock_rows_of(database_, owner_);
    number = database_.run(ledger_sql("finish"), row({{"summary", stored_json(summary)}}))
                 .at(0)
                 .integer("number");
  });
  return number;
}

}  // namespace homeroom::gradebook
