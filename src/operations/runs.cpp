#include "operations/runs.hpp"

#include "accounts/allowance.hpp"
#include "grading/ledger.hpp"
#include "operations/declare.hpp"
#include "operations/queued.hpp"
#include "workflow/credentials.hpp"
#include "workflow/remote_view.hpp"
#include "workflow/uploads.hpp"

namespace homeroom::operations {
namespace {

using accounts::Resource;
using tasks::Kind;

struct ListedRun : tasks::Standing {
  std::string run_id;
  std::optional<std::string> title;  // once it has completed
};
BOOST_DESCRIBE_STRUCT(ListedRun, (tasks::Standing), (run_id, title))

struct RunStatus : ListedRun {
  std::optional<grading::Run> result;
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
  workflow::find_upload(context, input.spec_upload_id);
  workflow::find_upload(context, input.submissions_upload_id);
  accounts::spend(context, Resource::programs, 0);
  if (input.review) {
    workflow::model_server(context.settings());
    accounts::spend(context, Resource::model_tokens, 0);
  }
  return {listed(enqueue(context, Kind::grade, to_json(input)))};
}

RunStatus get(Context& context, const RunChoice& input) {
  RunStatus output{
      listed(tasks::find_task(context.database(), context.owner(), Kind::grade, input.run_id))};
  if (output.status == tasks::Status::completed)
    output.result = grading::read_run(context.database(), context.owner(), output.run_id);
  if (output.result && output.result->similarity) output.result->similarity->sources.reset();
  return output;
}

Runs list(Context& context, const ListInput& input) {
  Runs output;
  std::ranges::transform(latest(context, Kind::grade, input), std::back_inserter(output.runs),
                         listed);
  return output;
}

}  // namespace

FieldNotes with_class_upload_notes(FieldNotes notes) {
  notes.insert(notes.end(),
               {required("submissions_upload_id",
                         "Canvas's zip, or an archive with an entry for each student"),
                {"earlier_upload_id", "An earlier term's submissions, to compare these with"},
                {"groups_upload_id",
                 "A CSV of ids and groups, whose members are not compared with each other"}});
  return notes;
}

FieldNote run_note() { return required("run_id", "The id that starting the run gave"); }

grading::Run completed_run(Context& context, const RunChoice& choice) {
  json::value run = to_json(grading::read_run(
      context.database(), context.owner(),
      tasks::find_task(context.database(), context.owner(), Kind::grade, choice.run_id).id));
  workflow::hide_paths(run);
  return from_json<grading::Run>(run);
}

Operation start_run() {
  return declare(
      {.name = "start_grading",
       .route = Route{"POST", "/runs", 202},
       .caller = Caller::key_holder,
       .effect = Effect::writes,
       .summary = "Grade an uploaded class in the background"},
      with_class_upload_notes(
          {required("spec_upload_id",
                    "A spec's folder as an archive, a Gradescope autograder, "
                    "homeroom.toml, autograding.json or a problem statement"),
           {"review", "Send the code to the server's model, whose agents propose scores"},
           {"no_cache", "Grade again even what has not changed"},
           {"assignment_id", "The Canvas assignment that grades.csv is for"}}),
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
