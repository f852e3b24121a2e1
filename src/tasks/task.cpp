#include "tasks/task.hpp"

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "store/queries.hpp"

namespace homeroom::tasks {
namespace {

std::string_view sql(std::string_view name) { return store::query("tasks/task.sql", name); }

}  // namespace

Task::Task(store::Database& database, store::Owner owner, const std::string& subject,
           const json::value& request, const Progress& progress, LeaseTerms terms)
    : database_{database}, owner_{owner}, lease_{database, owner, subject, progress, terms} {
  const store::Parameters row{{"owner_id", owner.id},
                              {"task_id", random_uuid()},
                              {"subject", subject},
                              {"request", compact_json(request)}};
  lease_.while_held([&] {
    auto task = database_.run(sql("resume"), row);
    if (task.empty()) task = database_.run(sql("add"), row);
    id_ = task.at(0).text("id");
    database_.run(sql("fail_cut_off_steps"), {{"owner_id", owner.id}, {"task_id", id_}});
  });
}

json::value Task::run(const Work& work) {
  return record("end", {{"owner_id", owner_.id}, {"task_id", id_}}, work);
}

json::value Task::step(const std::string& step_id, const Work& work) {
  store::Parameters row{{"owner_id", owner_.id}, {"task_id", id_}, {"step_id", step_id}};
  const auto last = database_.run(sql("last_attempt"), row);
  if (!last.empty() && last[0].text("status") == "completed") {
    return parse_json(last[0].text("result")).value();
  }
  row["attempt"] = last.empty() ? 1 : last[0].integer("attempt") + 1;
  lease_.while_held([&] { database_.run(sql("start_attempt"), row); });
  return record("end_attempt", row, work);
}

json::value Task::record(std::string_view query_name, store::Parameters row, const Work& work) {
  const auto end = [&](const char* status, const store::Value& result, const store::Value& error) {
    row.insert({{"status", status}, {"result", result}, {"error", error}});
    lease_.while_held([&] { database_.run(sql(query_name), row); });
  };
  json::value result;
  try {
    result = work();
  } catch (const std::exception& failure) {
    end("failed", nullptr, one_line(failure.what()));
    throw;
  }
  end("completed", compact_json(result), nullptr);
  return result;
}

}  // namespace homeroom::tasks
