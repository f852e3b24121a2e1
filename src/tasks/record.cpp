#include "tasks/record.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "store/queries.hpp"

namespace homeroom::tasks {
namespace {

std::string_view record_sql(std::string_view name) {
  return store::query("tasks/record.sql", name);
}

Record record_in(store::Row& row) {
  Record record{{.status = from_json<Status>(json::value(row.text("status"))),
                 .submitted_at = *row.time("submitted_at"),
                 .started_at = row.time("started_at")},
                row.text("id"),
                std::move(*row.columns.at("request")),
                std::move(row.columns.at("result")),
                std::move(row.columns.at("state")),
                row.optional_text("runs_on")};
  (record.status == Status::failed ? record.failed_at : record.completed_at) = row.time("ended_at");
  if (const auto& progress = row.optional_text("progress"))
    record.progress = from_json_text<Report>(*progress);
  if (const auto& error = row.optional_text("error"))
    record.error = {row.optional_text("error_code").value_or("failed"),
                    from_json_text<Message>(*error)};
  return record;
}

}  // namespace

Record find_task(store::Database& database, store::Owner owner, Kind kind, const std::string& id) {
  auto rows = database.run(record_sql("find"),
                           {{"owner_id", owner.id}, {"kind", name_of(kind)}, {"task_id", id}});
  if (!rows.empty()) return record_in(rows[0]);
  const char* noun = kind == Kind::grade ? "run" : "task";
  throw Error{Code::no_such_item,
              {fmt::format("You have no {} with that id", noun),
               fmt::format("List your {}s to find it.", noun)}};
}

std::vector<Record> list_tasks(store::Database& database, store::Owner owner, Kind kind,
                               std::int64_t most) {
  auto rows = database.run(record_sql("list"),
                           {{"owner_id", owner.id}, {"kind", name_of(kind)}, {"most", most}});
  std::vector<Record> records;
  std::ranges::transform(rows, std::back_inserter(records), record_in);
  return records;
}

std::map<std::string, std::vector<StepRun>> attempts_of(store::Database& database,
                                                        store::Owner owner, const std::string& id) {
  std::map<std::string, std::vector<StepRun>> attempts;
  for (const store::Row& row :
       database.run(record_sql("attempts"), {{"owner_id", owner.id}, {"task_id", id}})) {
    attempts[row.text("step_id")].push_back(
        {from_json<StepStatus>(json::value(row.text("status"))),
         from_json_text<json::value>(row.text("result")),
         row.optional_text("error").transform(from_json_text<Message>), *row.time("started_at"),
         row.time("ended_at")});
  }
  return attempts;
}

std::map<std::string, std::int64_t> count_by_status(store::Database& database) {
  std::map<std::string, std::int64_t> counts;
  for (const json::value& name : codec::choices<Status>()) counts[name.as_string().c_str()] = 0;
  for (const store::Row& row : database.run(record_sql("count_by_status")))
    counts[row.text("status")] = row.integer("total");
  return counts;
}

}  // namespace homeroom::tasks
