#include "gradebook/marks.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "store/queries.hpp"

namespace homeroom::gradebook {
namespace {

std::string_view marks_sql(std::string_view name) {
  return store::query("gradebook/marks.sql", name);
}

}  // namespace

std::map<std::string, Marks> marks_in(store::Database& database, const Run& run,
                                      const std::optional<std::string>& only) {
  store::Parameters wanted = run.key();
  wanted["only"] = only.value_or("");
  std::map<std::string, Marks> logs;
  for (const store::Row& row : database.run(marks_sql(only ? "of_one" : "of_all"), wanted)) {
    Mark& mark = logs[row.text("student_id")].emplace_back(from_json_text<Mark>(row.text("mark")));
    mark.contents = row.optional_text("contents");
    mark.run_number = row.optional_integer("number").value_or(0);
  }
  return logs;
}

Marks marks_with_typed_comments(store::Database& database, const Run& run) {
  Marks marks;
  for (const store::Row& row : database.run(marks_sql("with_typed_comments"), run.key()))
    marks.push_back(from_json_text<Mark>(row.text("mark")));
  return marks;
}

Error stale_view_of(const SubmissionResult& result) {
  return {Code::wrong_state,
          {fmt::format("Someone has changed {} since you opened it, so your change was not made",
                       result.name.value_or(result.id)),
           "Look at it again."}};
}

void record_marks(store::Database& database, const Run& run, const SubmissionResult& result,
                  Marks marks, const std::string& author) {
  database.transaction([&] {
    std::int64_t version = result.version;
    for (Mark& mark : marks) {
      mark.version = ++version;
      mark.author = author;
      mark.changed_at = now();
      mark.run_id = run.run_id;
      mark.work = result.work_or_number();
      store::Parameters row = run.key();
      row.insert({{"student_id", result.id},
                  {"version", version},
                  {"work", mark.work},
                  {"mark", stored_json(mark)}});
      if (database.run(marks_sql("add"), row).empty()) throw stale_view_of(result);
    }
  });
}

}  // namespace homeroom::gradebook
