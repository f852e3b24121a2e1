// What a run or a task gives that is not JSON: events and files.
#include <fmt/core.h>

#include <mutex>

#include "base/archive.hpp"
#include "grading/report/reports.hpp"
#include "operations/declare.hpp"
#include "operations/runs.hpp"
#include "operations/tasks.hpp"
#include "server/routes.hpp"

namespace homeroom::server {
namespace {

using operations::Caller;
using operations::RunChoice;
using tasks::Kind;

constexpr char events_type[] = "text/event-stream";
constexpr char csv_type[] = "text/csv; charset=utf-8";
constexpr char zip_type[] = "application/zip";

// From the store, since another machine may be doing the work.
Response follow(workflow::Context context, Kind kind, const std::string& id) {
  tasks::find_task(context.database(), context.owner(), kind, id);
  return {.content_type = events_type,
          .headers = {{"X-Accel-Buffering", "no"}},
          .next_events = [context = std::move(context), kind, id, last = std::string{}]() mutable {
            const tasks::Standing task =
                tasks::find_task(context.database(), context.owner(), kind, id);
            const std::string data = compact_json(to_json(task));
            return Events{
                std::exchange(last, data) == data
                    ? ""
                    : fmt::format("event: status\ndata: {}\n\n", data),
                task.status == tasks::Status::completed || task.status == tasks::Status::failed};
          }};
}

Response follow_task(const Call& call) {
  return follow(call.context, Kind::create, string_at(call.input, "/task_id"));
}

Response follow_run(const Call& call) {
  return follow(call.context, Kind::grade, string_at(call.input, "/run_id"));
}

Response download(const char* name, const char* type, std::string bytes) {
  return {200,
          type,
          std::move(bytes),
          {{"Content-Disposition", fmt::format("attachment; filename={}", name)}}};
}

grading::Run run_of(const Call& call) {
  return operations::completed_run(call.context, from_json<RunChoice>(call.input));
}

Response grades(const Call& call) {
  return download("grades.csv", csv_type, grading::grades_csv(run_of(call)));
}

Response reports(const Call& call) {
  FileSet files;
  std::mutex mutex;
  grading::make_reports(run_of(call), [&](const std::string& path, const std::string& bytes) {
    const std::lock_guard lock{mutex};
    files.put(path, {bytes});
  });
  return download("reports.zip", zip_type, write_zip(files));
}

operations::Operation of_run(std::string_view name, std::string_view path,
                             std::string_view summary) {
  return operations::describe<RunChoice, std::string>(
      {name, "", operations::Route{"GET", path}, Caller::key_holder, operations::Effect::reads,
       summary},
      {operations::run_note()});
}

}  // namespace

std::vector<Route> run_routes() {
  return {
      {operations::describe<operations::TaskChoice, std::string>(
           {"follow_task", "", operations::Route{"GET", "/tasks/{task_id}/events"}, Caller::user,
            operations::Effect::reads, "Send a task's status each time it changes, until it ends"},
           {operations::task_note()}),
       follow_task, events_type},
      {of_run("follow_run", "/runs/{run_id}/events",
              "Send a run's status each time it changes, until it ends"),
       follow_run, events_type},
      {of_run("get_grades", "/runs/{run_id}/grades.csv",
              "Download a run's grades, for a gradebook"),
       grades, csv_type},
      {of_run("get_reports", "/runs/{run_id}/reports.zip",
              "Download the page for staff and each student's"),
       reports, zip_type}};
}

}  // namespace homeroom::server
