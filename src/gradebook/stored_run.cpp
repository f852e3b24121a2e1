#include "gradebook/stored_run.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "gradebook/changes.hpp"
#include "store/queries.hpp"

namespace homeroom::gradebook {
namespace {

std::string_view sql(std::string_view name) {
  return store::query("gradebook/stored_run.sql", name);
}

template <class T>
std::optional<T> read_exhibit(store::Database& database, const Run& run, const std::string& key) {
  const auto rows = database.run(sql("exhibit"), {{"owner_id", run.owner.id}, {"key", key}});
  return rows.empty() ? std::nullopt : std::optional{from_json_text<T>(rows[0].text("content"))};
}

}  // namespace

SubmissionResult result_in(const store::Row& row) {
  return from_json_text<SubmissionResult>(row.text("result"));
}

std::string key_of_bytes(const std::string& work, const std::string& path) {
  return work + ' ' + sha256_hex(path);
}

Run read_summary(store::Database& database, store::Owner viewer, const std::string& run_id) {
  const std::string start = ascii_lower(trim(run_id));
  const auto found =
      start.empty() || start.find_first_not_of("0123456789abcdef-") != std::string::npos
          ? store::Rows{}
          : database.run(sql("run"), {{"owner_id", viewer.id}, {"pattern", start + '%'}});
  if (found.size() != 1) {
    const auto latest = database.run(sql("latest_run"), {{"owner_id", viewer.id}});
    throw Error{
        Code::no_such_item,
        {compose("{} run has the id {}", found.empty() ? "No" : "More than one", one_line(run_id)),
         latest.empty()
             ? Message{"Grade a class first. {?terminal}Use the same {HOMEROOM_DATA_DIR} as then."}
             : compose("Use the one that `grade` printed. The latest is {}.",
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
  return run;
}

Run read_run(store::Database& database, store::Owner viewer, const std::string& run_id,
             const std::optional<std::string>& only_submission) {
  Run run = read_summary(database, viewer, run_id);
  std::ranges::transform(database.run(sql(only_submission ? "one_result" : "results"),
                                      {{"owner_id", run.owner.id},
                                       {"run_id", run.run_id},
                                       {"only", only_submission.value_or("")}}),
                         std::back_inserter(run.submissions), result_in);
  if (only_submission && run.submissions.empty()) {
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

}  // namespace homeroom::gradebook
