#include "operations/staff/runs.hpp"

#include "accounts/allowance.hpp"
#include "core/call.hpp"
#include "core/credentials.hpp"
#include "core/declare.hpp"
#include "core/queued.hpp"
#include "core/uploads.hpp"
#include "core/wording.hpp"
#include "gradebook/stored_run.hpp"
#include "operations/staff/grade.hpp"
#include "staff/sharing.hpp"

namespace homeroom::operations {
namespace {

using accounts::Resource;
using tasks::Kind;

struct ListedRun : tasks::TaskState {
  std::string run_id;
  std::optional<std::string> title;  // once it has completed
};
BOOST_DESCRIBE_STRUCT(ListedRun, (tasks::TaskState), (run_id, title))

struct RunStatus : ListedRun {
  std::optional<gradebook::Run> result;
};
BOOST_DESCRIBE_STRUCT(RunStatus, (ListedRun), (result))

struct Runs {
  std::vector<ListedRun> runs;
};
BOOST_DESCRIBE_STRUCT(Runs, (), (runs))

ListedRun listed(const tasks::Record& task) {
  ListedRun run{task, task.id};
  if (task.result) run.title = string_at(from_json_text<json::value>(*task.result), "/title");
  return run;
}

RunStatus start(Context& context, const RunInput& input) {
  accounts::require_trust(context);
  if (!input.spec_upload_id && !(input.course_id && input.assignment_id))
    throw BadInput{
        {{"missing", "spec_upload_id", "It is required, or else course_id and assignment_id"}}};
  if (input.spec_upload_id) find_upload(context, *input.spec_upload_id);
  if (input.submissions_upload_id) find_upload(context, *input.submissions_upload_id);
  if (!input.submissions_upload_id && !(input.course_id && input.assignment_id))
    throw BadInput{{{"missing", "submissions_upload_id",
                     "It is required, or else course_id and assignment_id"}}};
  if (time_in(input.as_of) && input.submissions_upload_id)
    throw Error{Code::usage,
                {"as_of needs each attempt, which only Canvas has",
                 "Name the assignment instead of an upload."}};
  accounts::spend(context, Resource::programs, 0);
  if (input.review) {
    model_server(context.settings());
    accounts::spend(context, Resource::model_tokens, 0);
  }
  return {listed(enqueue(context, Kind::grade, to_json(input)))};
}

RunStatus get(Context& context, const RunChoice& input) {
  RunStatus output{listed(run_record(context, input.run_id))};
  if (output.status == tasks::Status::completed)
    output.result = gradebook::read_run(context.database(), context.owner(), output.run_id);
  return output;
}

Runs list(Context& context, const ListInput& input) {
  Runs output;
  std::ranges::transform(latest(context, Kind::grade, input), std::back_inserter(output.runs),
                         listed);
  for (const auto& [owner, id] : staff::runs_shared_with(context))
    output.runs.push_back(listed(tasks::find_task(context.database(), owner, Kind::grade, id)));
  return output;
}

}  // namespace

FieldNotes with_class_upload_notes(FieldNotes notes) {
  notes.insert(notes.end(),
               {{"earlier_upload_id", "An earlier term's submissions, to compare these with"},
                {"groups_upload_id",
                 "A CSV of ids and groups, whose members are not compared with each other"}});
  return notes;
}

FieldNote run_note() { return argument("run_id", "The id that starting the run gave", "RUN_ID"); }

tasks::Record run_record(Context& context, const std::string& run_id) {
  store::Owner owner = context.owner();
  for (const auto& [its_owner, id] : staff::runs_shared_with(context)) {
    if (id == run_id) owner = its_owner;
  }
  return tasks::find_task(context.database(), owner, Kind::grade, run_id);
}

gradebook::Run completed_run(Context& context, const RunChoice& choice) {
  gradebook::Run run = gradebook::read_run(context.database(), context.owner(), choice.run_id);
  gradebook::read_similar_sources(context.database(), run);
  return run;
}

Operation start_run() {
  return declare(
      {.name = "start_grading",
       .route = Route{"POST", "/runs", 202},
       .caller = Caller::key_holder,
       .effect = Effect::writes,
       .summary = "Grade an uploaded class in the background"},
      with_class_upload_notes(
          {{"spec_upload_id",
            "A spec's folder as an archive, a Gradescope autograder, homeroom.toml, "
            "autograding.json or a problem statement; without it, the assignment's rubric"},
           {"review", "Send the code to the server's model, whose agents propose scores"},
           {"no_cache", "Grade again even what has not changed"},
           {"submissions_upload_id",
            "Canvas's zip, or an archive with an entry for each student; without it, they are "
            "pulled"}}) +
          pull_notes(),
      start);
}

Operation get_run() {
  return declare({.name = "get_run",
                  .route = Route{"GET", "/runs/{run_id}"},
                  .caller = Caller::key_holder,
                  .effect = Effect::reads,
                  .summary = "Show how far a grading run is, and its results"},
                 {run_note()}, get);
}

Operation list_runs() {
  return declare({.name = "list_runs",
                  .route = Route{"GET", "/runs"},
                  .caller = Caller::key_holder,
                  .effect = Effect::reads,
                  .summary = "List your grading runs, newest first"},
                 list_notes(), list);
}

}  // namespace homeroom::operations
