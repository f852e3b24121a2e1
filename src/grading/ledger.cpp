#include "grading/ledger.hpp"

#include <fmt/core.h>

#include <set>

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "grading/changes.hpp"
#include "store/queries.hpp"

namespace homeroom::grading {
namespace {

std::string_view sql(std::string_view name) { return store::query("grading/ledger.sql", name); }

SubmissionResult result_in(const store::Row& row) {
  return from_json<SubmissionResult>(parse_json(row.text("result")).value());
}

template <class T>
std::optional<T> read_exhibit(store::Database& database, const Run& run, const std::string& key) {
  const auto rows = database.run(sql("exhibit"), {{"owner_id", run.owner.id}, {"key", key}});
  return rows.empty() ? std::nullopt : std::optional{from_json_text<T>(rows[0].text("content"))};
}

std::string key_of_bytes(const std::string& work, const std::string& path) {
  return work + ' ' + sha256_hex(path);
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

Run read_run(store::Database& database, store::Owner viewer, const std::string& run_id,
             const std::optional<std::string>& only_submission) {
  const std::string start = ascii_lower(trim(run_id));
  const auto found =
      start.empty() || start.find_first_not_of("0123456789abcdef-") != std::string::npos
          ? store::Rows{}
          : database.run(sql("run"), {{"owner_id", viewer.id}, {"pattern", start + '%'}});
  if (found.size() != 1) {
    const auto latest = database.run(sql("latest_run"), {{"owner_id", viewer.id}});
    throw Error{Code::no_such_item,
                {fmt::format("{} run has the id {}", found.empty() ? "No" : "More than one",
                             one_line(run_id)),
                 latest.empty() ? "Run `homeroom grade` first, with the same HOMEROOM_DATA_DIR."
                                : fmt::format("Use the one that `grade` printed. The latest is {}.",
                                              latest[0].text("id"))}};
  }
  if (found[0].text("status") != "completed")
    throw Error{Code::wrong_state,
                {"That run has not ended, or has failed", "Wait for it, or start it again."}};
  auto summary = from_json_text<json::value>(found[0].text("result"));
  summary.as_object().erase("submissions");
  auto run = from_json<Run>(summary);
  run.run_id = found[0].text("id");
  run.owner = {found[0].integer("owner_id")};
  if (run.scope.empty()) run.scope = run.run_id;
  std::ranges::transform(database.run(sql("results"), {{"owner_id", run.owner.id},
                                                       {"run_id", run.run_id},
                                                       {"only", only_submission.value_or("")}}),
                         std::back_inserter(run.submissions), result_in);
  if (only_submission && (run.submissions.empty() || only_submission->empty())) {
    throw Error{
        Code::no_such_item,
        {fmt::format("The run has no submission with the id {}", one_line(*only_submission)),
         "Use an id that the run shows; a group has that of its first member."}};
  }
  std::ranges::sort(run.submissions, {}, [](const auto& each) { return rank_of_id(each.id); });
  apply_staff_changes(database, run);
  return run;
}

void read_similar_sources(store::Database& database, Run& run) {
  using Sources = std::vector<ComparedFile>;
  if (run.similarity)
    run.similarity->sources = read_exhibit<Sources>(database, run, run.run_id).value_or(Sources{});
}

std::vector<KeptFile> files_of(store::Database& database, const Run& run,
                               const SubmissionResult& result) {
  using List = std::vector<KeptFile>;
  return read_exhibit<List>(database, run, result.work.value_or("")).value_or(List{});
}

std::string bytes_of(store::Database& database, const Run& run, const SubmissionResult& result,
                     const std::string& path) {
  if (const auto kept =
          read_exhibit<std::string>(database, run, key_of_bytes(result.work.value_or(""), path)))
    return from_base64(*kept).value();
  throw Error{
      Code::no_such_item,
      {"The submission has no such file to download", "Name one that it lists with a media_type."}};
}

}  // namespace homeroom::grading
