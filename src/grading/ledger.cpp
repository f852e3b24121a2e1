#include "grading/ledger.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/intake/roster.hpp"
#include "store/queries.hpp"

namespace homeroom::grading {
namespace {

std::string_view sql(std::string_view name) { return store::query("grading/ledger.sql", name); }

SubmissionResult result_in(const store::Row& row) {
  return from_json<SubmissionResult>(parse_json(row.text("result")).value());
}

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
  row["result"] = compact_json(to_json(result));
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

Run read_run(store::Database& database, store::Owner owner, const std::string& run_id) {
  const std::string start = ascii_lower(trim(run_id));
  const auto runs = database.run(sql("runs"), {{"owner_id", owner.id}});
  std::vector<const store::Row*> found;
  for (const store::Row& run : runs) {
    if (run.text("id").starts_with(start)) found.push_back(&run);
  }
  if (found.size() != 1) {
    throw Error{
        Code::no_such_item,
        {fmt::format("{} run has the id {}", found.empty() ? "No" : "More than one", run_id),
         runs.empty() ? "Run `homeroom grade` first, with the same HOMEROOM_DATA_DIR."
                      : fmt::format("Use the one that `grade` printed. The latest is {}.",
                                    runs.front().text("id"))}};
  }
  if (found[0]->text("status") != "completed")
    throw Error{Code::wrong_state,
                {"That run has not ended, or has failed", "Wait for it, or start it again."}};
  json::value summary = from_json_text<json::value>(found[0]->text("result"));
  summary.as_object().erase("submissions");
  auto run = from_json<Run>(summary);
  run.run_id = found[0]->text("id");
  std::ranges::transform(
      database.run(sql("results"), {{"owner_id", owner.id}, {"run_id", run.run_id}}),
      std::back_inserter(run.submissions), result_in);
  std::ranges::sort(run.submissions, {}, [](const auto& each) { return rank_of_id(each.id); });
  return run;
}

}  // namespace homeroom::grading
