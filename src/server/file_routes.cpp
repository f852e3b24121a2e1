// What operations give that is not JSON: events and files.
#include <fmt/core.h>

#include <mutex>

#include "base/archive.hpp"
#include "base/text.hpp"
#include "core/declare.hpp"
#include "gradebook/attempts.hpp"
#include "gradebook/report/reports.hpp"
#include "gradebook/stored_run.hpp"
#include "interop/operations/tasks.hpp"
#include "operations/admin/export.hpp"
#include "operations/courses/assignment.hpp"
#include "operations/staff/runs.hpp"
#include "server/routes.hpp"
#include "services/canvas/submissions.hpp"
#include "staff/reviewing.hpp"
#include "staff/run/class_source.hpp"
#include "student/due.hpp"
#include "workspaces/linked_files.hpp"

namespace homeroom::server {
namespace {

using operations::RunChoice;

constexpr char events_type[] = "text/event-stream";
constexpr char calendar_type[] = "text/calendar; charset=utf-8";
constexpr char csv_type[] = "text/csv; charset=utf-8";
constexpr char zip_type[] = "application/zip";
constexpr char any_type[] = "*/*";

struct PictureChoice : operations::AssignmentIds {
  std::int64_t picture_number = 0;
};
BOOST_DESCRIBE_STRUCT(PictureChoice, (operations::AssignmentIds), (picture_number))

struct RemarkFileChoice : operations::AssignmentIds {
  canvas::Id file_id = 0;
};
BOOST_DESCRIBE_STRUCT(RemarkFileChoice, (operations::AssignmentIds), (file_id))

struct GradesChoice : operations::RunChoice {
  std::optional<double> points;
};
BOOST_DESCRIBE_STRUCT(GradesChoice, (operations::RunChoice), (points))

struct FileChoice : staff::SubmissionChoice {
  std::string path;
};
BOOST_DESCRIBE_STRUCT(FileChoice, (staff::SubmissionChoice), (path))

// From the store, since another machine may be doing the work.
Response follow(const Context& context, const std::function<tasks::TaskState()>& read) {
  read();
  return {.content_type = events_type,
          .headers = {{"X-Accel-Buffering", "no"}},
          .next_events = [context, read, last = std::string{}]() mutable {
            const tasks::TaskState task = read();
            const std::string data = compact_json(to_json(task, wording_for(context)));
            return Events{
                std::exchange(last, data) == data
                    ? ""
                    : fmt::format("event: status\ndata: {}\n\n", data),
                task.status == tasks::Status::completed || task.status == tasks::Status::failed};
          }};
}

Response follow_task(const Call& call) {
  return follow(call.context,
                [context = call.context, id = string_at(call.input, "/task_id")]() mutable {
                  return interop::task_of(context, {id});
                });
}

Response follow_run(const Call& call) {
  return follow(call.context,
                [context = call.context, id = string_at(call.input, "/run_id")]() mutable {
                  return operations::run_record(context, id);
                });
}

Response calendar(const Call& call) {
  const student::Due due = student::due_work(call.context, {}, {});
  // A calendar that subscribes would delete the events that are left out.
  if (due.passing_failure) throw Error{Code::unavailable, {*due.passing_failure, ""}};
  return {200, calendar_type, student::calendar_of(due)};
}

gradebook::Run run_of(const Call& call) {
  return gradebook::read_run(call.context.database(), call.context.owner(),
                             string_at(call.input, "/run_id"));
}

Response grades(const Call& call) {
  gradebook::Run run = run_of(call);
  if (const auto points = from_json<GradesChoice>(call.input).points)
    run.canvas_points = staff::checked_points(*points);
  return download("grades.csv", csv_type, gradebook::grades_csv(run));
}

Response details(const Call& call) {
  return download("details.csv", csv_type, gradebook::details_csv(run_of(call)));
}

Response reports(const Call& call) {
  FileSet files;
  std::mutex mutex;
  gradebook::Run run = run_of(call);
  gradebook::read_similar_sources(call.context.database(), run);
  gradebook::make_reports(run, [&](const std::string& path, const std::string& bytes) {
    const std::lock_guard lock{mutex};
    files.put(path, {bytes});
  });
  return download("reports.zip", zip_type, write_zip(files));
}

Response picture(const Call& call) {
  const auto choice = from_json<PictureChoice>(call.input);
  const workspaces::Reading reading = operations::read_brief(call.context, choice);
  auto [name, bytes] =
      workspaces::fetch_picture(reading.selection, reading.brief, choice.picture_number);
  return download(name, gradebook::media_type_of(name), std::move(bytes));
}

Response feedback_file(const Call& call) {
  const auto choice = from_json<RemarkFileChoice>(call.input);
  const auto work =
      courses::open_assignment(call.context, {{{}, choice.course_id}, choice.assignment_id});
  const canvas::Submission own = work.submissions->own();
  for (const canvas::Comment& comment : own.submission_comments) {
    for (const canvas::Attachment& file : comment.attachments) {
      if (file.id == choice.file_id)
        return download(one_line(file.display_name), "application/octet-stream",
                        work.submissions->download(file));
    }
  }
  throw Error{Code::no_such_item,
              {"No comment on your work has that file", "Read the feedback again."}};
}

Response handed_in_file(const Call& call) {
  const auto choice = from_json<FileChoice>(call.input);
  store::Database& database = call.context.database();
  const gradebook::Run run =
      gradebook::read_run(database, call.context.owner(), choice.run_id, choice.submission_id);
  return download(file_name_of(choice.path), gradebook::media_type_of(choice.path),
                  gradebook::bytes_to_download(
                      database, run.owner,
                      gradebook::manifest_of(database, run, run.submissions.front()), choice.path));
}

Response own_data(const Call& call) {
  return download("homeroom-export.zip", zip_type,
                  write_zip(operations::export_account(call.context)));
}

Operation of_run(std::string_view name, std::string_view path, std::string_view summary) {
  return describe<RunChoice, std::string>(
      {name, "", Route{"GET", path}, Caller::key_holder, Effect::reads, summary},
      {operations::run_note()});
}

}  // namespace

std::vector<Handler> file_routes() {
  return {
      {describe<PictureChoice, std::string>(
           {"get_picture", "",
            Route{"GET",
                  "/courses/{course_id}/assignments/{assignment_id}/pictures/{picture_number}"},
            Caller::user, Effect::reads, "Download a picture in an assignment's brief"},
           operations::assignment_id_notes() +
               FieldNotes{required("picture_number", "As the brief gives it")}),
       picture, any_type},
      {describe<RemarkFileChoice, std::string>(
           {"get_feedback_file", "",
            Route{"GET",
                  "/courses/{course_id}/assignments/{assignment_id}/feedback/files/{file_id}"},
            Caller::user, Effect::reads, "Download a file that staff attached to a comment"},
           operations::assignment_id_notes() +
               FieldNotes{required("file_id", "As the feedback gives it")}),
       feedback_file, any_type},
      {describe<FileChoice, std::string>(
           {"get_submission_file", "",
            Route{"GET", "/runs/{run_id}/submissions/{submission_id}/file"}, Caller::key_holder,
            Effect::reads, "Download a file that was handed in"},
           {operations::run_note(), required("submission_id", "The submission's id"),
            required("path", "As the submission lists it")}),
       handed_in_file, any_type},
      {describe<interop::TaskChoice, std::string>(
           {"follow_task", "", Route{"GET", "/tasks/{task_id}/events"}, Caller::user, Effect::reads,
            "Send a task's status each time it changes, until it ends"},
           {interop::task_note()}),
       follow_task, events_type},
      {describe<NoInput, std::string>(
           {"get_calendar", "", Route{"GET", "/due.ics"}, Caller::user, Effect::reads,
            "Download the work that is due, for a calendar"},
           {}),
       calendar, calendar_type},
      {of_run("follow_run", "/runs/{run_id}/events",
              "Send a run's status each time it changes, until it ends"),
       follow_run, events_type},
      {describe<GradesChoice, std::string>(
           {"get_grades", "", Route{"GET", "/runs/{run_id}/grades.csv"}, Caller::key_holder,
            Effect::reads, "Download a run's grades, for a gradebook"},
           {operations::run_note(),
            {"points", "What the assignment is worth in Canvas, unless the run knows"}}),
       grades, csv_type},
      {of_run("get_details", "/runs/{run_id}/details.csv",
              "Download every test, criterion and lateness, for a spreadsheet"),
       details, csv_type},
      {of_run("get_reports", "/runs/{run_id}/reports.zip",
              "Download the page for staff and each student's"),
       reports, zip_type},
      {describe<NoInput, std::string>({"export_account", "", Route{"GET", "/account/export"},
                                       Caller::account, Effect::reads, "Download all that you own"},
                                      {}),
       own_data, zip_type}};
}

}  // namespace homeroom::server
