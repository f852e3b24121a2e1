#include <fmt/format.h>

#include "accounts/roles.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "core/declare.hpp"
#include "core/queued.hpp"
#include "gradebook/stored_run.hpp"
#include "operations/given_file.hpp"
#include "operations/staff/grade.hpp"
#include "operations/staff/runs.hpp"
#include "staff/repositories/maker.hpp"
#include "staff/repositories/plan.hpp"
#include "staff/run/class_source.hpp"

namespace homeroom::operations {
namespace {

struct HandOutChoices {
  std::string org;
  std::optional<std::string> roster;
  bool yes = false;
  std::optional<std::string> digest;
};
BOOST_DESCRIBE_STRUCT(HandOutChoices, (), (org, roster, yes, digest))

struct HandOutInput : HandOutChoices {
  std::string spec;
  std::optional<std::string> url;
  std::optional<std::int64_t> course_id;
  std::optional<std::string> course;
  std::optional<std::int64_t> assignment_id;
};
BOOST_DESCRIBE_STRUCT(HandOutInput, (HandOutChoices), (spec, url, course_id, course, assignment_id))

struct HostedHandOutInput : HandOutChoices, RunChoice, InlineFile {
  bool takes_requests = false;
};
BOOST_DESCRIBE_STRUCT(HostedHandOutInput, (HandOutChoices, RunChoice, InlineFile), (takes_requests))

struct Repositories {
  enum class Status { none, preview, under_way, unfinished, done };
  BOOST_DESCRIBE_NESTED_ENUM(Status, none, preview, under_way, unfinished, done)

  Status status = Status::none;
  std::string org;
  bool takes_requests = false;
  std::vector<staff::RepositoryLine> repositories;
  Messages warnings;
  // These three are a preview's.
  std::vector<std::string> files;
  std::int64_t minutes = 0;
  std::string digest;
};
BOOST_DESCRIBE_STRUCT(Repositories, (),
                      (status, org, takes_requests, repositories, warnings, files, minutes, digest))

Repositories state_of(const staff::RepositoryRecord& record) {
  using enum Repositories::Status;
  const auto hand_out = record.hand_out();
  if (!hand_out) return {};
  Repositories output{done, hand_out->terms.organization, hand_out->open_until > now()};
  if (hand_out->problem) output.warnings.push_back(*hand_out->problem);
  for (const staff::HandedOut& each : record.all()) {
    if (!output.repositories.emplace_back(staff::line_of(each, hand_out->terms.starter))
             .to_do.empty())
      output.status = unfinished;
  }
  if (hand_out->problem) output.status = unfinished;
  if (hand_out->is_under_way) output.status = under_way;
  return output;
}

Repositories preview_of(const staff::HandOutPlan& plan, const staff::HandOutRequest& request) {
  return {Repositories::Status::preview,
          request.organization,
          request.takes_requests,
          plan.lines,
          plan.warnings,
          plan.files,
          plan.minutes,
          plan.digest};
}

staff::RepositoryRecord agree_to(const staff::HandOutPlan& plan, const HandOutChoices& input) {
  if (input.digest.value_or(plan.digest) == plan.digest) return plan.store();
  throw Error{Code::wrong_state,
              {"The starter or the class has changed since the preview, so nothing was handed out",
               "Try the same thing again."}};
}

Repositories hand_out(Context& context, const HandOutInput& input) {
  if (input.spec.empty() || input.org.empty())
    throw Error{Code::usage,
                {"hand-out needs a spec and an organization",
                 "Run it as {homeroom hand-out SPEC --org ORG --roster FILE}."}};
  const staff::RunRequest grading{.spec = input.spec};
  const grading::Spec spec = staff::spec_for(grading);
  const staff::HandOutRequest request{
      staff::choice_for({{{}, input.course_id, input.course}, input.assignment_id, input.url},
                        spec),
      input.org, input.roster.value_or(""), input.roster.transform([](const auto& file) {
        return read_file(file, limits::grades_bytes);
      })};
  const staff::HandOutPlan plan{context, spec, request};
  if (!input.yes) return preview_of(plan, request);
  const staff::RepositoryRecord record = agree_to(plan, input);
  if (plan.minutes > 1)
    context.progress()(notice(
        compose("This takes about {}. If it is stopped, the same command goes on from there.",
                counted(plan.minutes, "minute"))));
  staff::RepositoryMaker{context, record, {}}.make_all(spec,
                                                       staff::host_for(context, grading, spec));
  Repositories output = state_of(record);
  add_once(output.warnings, plan.warnings);
  return output;
}

View present_hand_out(const Repositories& output) {
  View view{.headings = {"TEAM", "STUDENTS", "REPOSITORY", "TO DO"},
            .warnings = output.warnings,
            .if_declined = "Nothing was handed out",
            .failed = output.status == Repositories::Status::unfinished};
  std::size_t made = 0;
  for (const staff::RepositoryLine& each : output.repositories) {
    made += each.url ? 1 : 0;
    view.rows.push_back(
        {each.team, fmt::to_string(fmt::join(each.students, ", ")), each.url.value_or(""),
         each.problem ? Cell{*each.problem, Tone::bad} : Cell{join(each.to_do, ", ")}});
  }
  view.closing = fmt::format("{} of {} have a private repository in {}.", made,
                             output.repositories.size(), output.org);
  if (output.status != Repositories::Status::preview) return view;
  view.closing += fmt::format(
      "\nEach gets: {}.\nStudents are invited on GitHub, and told in a Canvas comment. It takes "
      "about {}, within GitHub's limits.",
      shorten(join(output.files, ", "), 2000), counted(output.minutes, "minute"));
  view.question = "Hand these out?";
  return view;
}

Repositories start_hand_out(Context& context, const HostedHandOutInput& input) {
  accounts::require_trust(context);
  const gradebook::Run run = own_current_run(context, input.run_id);
  const Scratch scratch{context.settings().scratch_folder(run.run_id + "-hand-out")};
  const staff::RunRequest grading = request_of_run(context, run, scratch.path);
  staff::HandOutRequest request{grading.pull.choice, input.org, {}, {}, input.takes_requests};
  if (const auto file = given_file(context, input.roster, input, limits::grades_bytes)) {
    request.roster_name = file->name;
    request.roster = file->bytes();
  }
  const staff::HandOutPlan plan{context, staff::spec_for(grading), request};
  if (!input.yes) return preview_of(plan, request);
  const staff::RepositoryRecord record = agree_to(plan, input);
  record.leave_to_workers(credentials_of(context, tasks::Kind::grade));
  context.on_task_queued()();
  return state_of(record);
}

Repositories list_repositories(Context& context, const RunChoice& input) {
  const gradebook::Run run =
      gradebook::read_summary(context.database(), context.owner(), input.run_id);
  return state_of({context.database(), run.owner, run.scope});
}

}  // namespace

std::vector<Operation> hand_out_operations() {
  const char* summary =
      "Make a private GitHub repository for each student or group, and invite them";
  const char* about_roster = "A CSV of Canvas ids or e-mail addresses, with GitHub names";
  const FieldNote org{.name = "org",
                      .help = "The GitHub organization",
                      .placeholder = "ORG",
                      .required_remotely = true};
  return {
      declare(
          {.name = "hand_out",
           .command = "hand-out",
           .caller = Caller::local_owner,
           .effect = Effect::irreversible,
           .summary = summary,
           .examples = {"homeroom hand-out lab3 --org cs101-spring --roster roster.csv"}},
          FieldNotes{{"spec",
                      "A folder with homeroom.toml, or an autograder",
                      "SPEC",
                      Reach::local,
                      {},
                      true},
                     {"url", "The assignment's address in Canvas", "URL", Reach::local, {}, true},
                     org,
                     {"roster", about_roster, "FILE", Reach::local},
                     {"course_id", "The course, if the spec does not name it", "ID"},
                     {"course", "The course's code, in place of its id", "CODE"},
                     {"assignment_id", "The assignment, if the spec does not name it", "ID"}} +
              consent_notes(),
          hand_out, present_hand_out),
      declare(
          {.name = "start_hand_out",
           .route = Route{"POST", "/runs/{run_id}/repositories"},
           .caller = Caller::key_holder,
           .effect = Effect::irreversible,
           .summary = summary},
          with_inline_file(FieldNotes{run_note(),
                                      org,
                                      {"roster", about_roster, "", Reach::file},
                                      {"takes_requests",
                                       "Let students ask for theirs on the assignment's page"}} +
                           consent_notes()),
          start_hand_out),
      declare({.name = "list_repositories",
               .route = Route{"GET", "/runs/{run_id}/repositories"},
               .caller = Caller::key_holder,
               .effect = Effect::reads,
               .summary = "List the repositories that were handed out for the assignment of a run"},
              {run_note()}, list_repositories)};
}

}  // namespace homeroom::operations
