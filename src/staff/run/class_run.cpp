#include "staff/run/class_run.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "gradebook/changes.hpp"
#include "gradebook/ledger.hpp"
#include "grading/copying/compare.hpp"
#include "grading/preflight.hpp"
#include "grading/review/review.hpp"
#include "staff/run/class_grader.hpp"

namespace homeroom::staff {
namespace {

void keep_only(const std::string& id, Roster& roster) {
  std::erase_if(roster.handins, [&](const Handin& each) {
    const bool is_member = each.pulled && std::ranges::count(each.pulled->state.members,
                                                             parse_number<std::int64_t>(id)) > 0;
    if (each.id != id && !is_member) roster.other_names.push_back(each.name);
    return each.id != id && !is_member;
  });
  roster.absent.clear();
  if (!roster.handins.empty()) return;
  throw Error{
      Code::not_found,
      {compose("No submission has the id {}", id), "Give {--only} an id that a whole run shows."}};
}

std::vector<Criterion> rubric_of(const Spec& spec) {
  std::vector<Criterion> rubric;
  for (const Part& part : spec.parts) {
    for (const Criterion& each : part.criteria)
      rubric.emplace_back(each).name.insert(0, part.prefix());
  }
  return rubric;
}

Messages warnings_about(const Spec& spec) {
  const bool shares_process = std::ranges::any_of(spec.parts, [](const Part& part) {
    return (part.language == nullptr && !part.is_statement()) || part.has(Test::Kind::suite);
  });
  if (!shares_process) return {};
  return {
      "The spec's suites or scripts share a process or a folder with the student's code, which "
      "could read them or forge their result. Call and program tests do not."};
}

void refuse_greedy(const Spec& spec) {
  for (const Part& part : spec.parts) {
    const bool fits = part.disk_mb * limits::megabyte <= limits::hosted_test_bytes &&
                      std::ranges::all_of(part.tests, [](const Test& test) {
                        return test.limits.memory_bytes <= limits::hosted_test_bytes &&
                               test.limits.wall_seconds <= limits::hosted_test_seconds;
                      });
    if (fits) continue;
    throw Error{
        Code::too_large,
        {fmt::format("On this server a test may have {} of memory, as much disk, and {} seconds",
                     megabytes(limits::hosted_test_bytes), limits::hosted_test_seconds),
         "Lower the spec's limits."}};
  }
}

void add_similarity(const Spec& spec, const Roster& roster, Background background, Run& run,
                    const Progress& progress) try {
  for (const Part& part : spec.parts) {
    background.starters.insert(background.starters.end(),
                               {part.starter, part.files, part.fallback_files});
    if (!part.prelude.empty())
      background.starters.push_back({{part.language->entry, {part.prelude}}});
    for (const Test& test : part.tests) background.starters.push_back(test.files);
  }
  run.similarity =
      compare_class(roster.handins, background, similarity::Extent::likely_pairs, progress).found;
} catch (const Error& error) {
  run.warnings.push_back("The code was not compared. " + explain(error));
}

}  // namespace

std::size_t jobs_in(const Settings& settings) {
  return settings.count("HOMEROOM_JOBS").value_or(available_cores());
}

Run grade_class(const RunRequest& request, const Settings& settings, store::Database& database,
                const Progress& progress) {
  const fs::path spec_folder =
      fs::is_directory(request.spec) ? request.spec : request.spec.parent_path();
  Spec spec =
      load_spec(request.spec, request.task != nullptr ? std::optional{spec_folder} : std::nullopt);
  const auto canvas =
      request.submissions.empty() ? std::optional{request.find_in_canvas(spec)} : std::nullopt;
  const fs::path submissions =
      canvas ? spec.path : fs::weakly_canonical(fs::absolute(request.submissions));
  if (request.guest_time) refuse_greedy(spec);
  Host host = Host::from(
      settings, {spec.path.has_extension() ? spec.path.parent_path() : spec.path, submissions});
  host.hidden.insert(host.hidden.end(), request.earlier.begin(), request.earlier.end());

  host.runs_setup = !request.guest_time;

  const store::Owner owner =
      request.task != nullptr ? request.task->owner() : store::find_or_add_owner(database, "", 0);
  std::optional<agents::StoredChat> chat;
  std::optional<Review> review;
  if (request.reviewer != nullptr) {
    using enum agents::StoredChat::Reuse;
    chat.emplace(*request.reviewer, database, owner,
                 request.reuses_results ? any_reply : this_run_only);
    review.emplace(spec, request.brief, request.reviewer->model(), *chat, progress);
  } else if (std::ranges::all_of(spec.parts, [](const Part& part) {
               return part.tests.empty() && part.rules.empty() && part.criteria.empty();
             })) {
    throw Error{Code::usage,
                {Message{request.spec} +
                     " has no tests, rules or criteria, so only the agents could grade by it",
                 "Add {--review}."}};
  }
  const std::string subject =
      "grade " + percent_encode(spec.path.string(), "/") + ' ' +
      (canvas ? canvas->place.key() : percent_encode(submissions.string(), "/"));
  std::optional<tasks::Task> own_task;
  tasks::Task& task =
      request.task != nullptr
          ? *request.task
          : own_task.emplace(database, owner, subject,
                             json::object{{"reuses_results", request.reuses_results},
                                          {"only", request.only.value_or("")}},
                             progress);
  Run run{.run_id = task.id(),
          .title = spec.title,
          .canvas_assignment_id = spec.canvas_assignment_id,
          .warnings = warnings_about(spec),
          .rubric = rubric_of(spec),
          // An upload has no lasting path.
          .scope = sha256_hex(canvas                    ? canvas->place.key()
                              : request.task != nullptr ? spec.title
                                                        : spec.path.string()),
          .owner = owner};
  if (spec.canvas_course_id) run.canvas_course_id = *spec.canvas_course_id;
  if (canvas) {
    run.canvas = canvas->place;
    if (canvas->points_possible) run.canvas_points = *canvas->points_possible;
    run.canvas_assignment_id = canvas->place.assignment_id;
  }
  const auto work = [&]() -> json::value {
    progress("Reading the submissions");
    const Scratch scratch{settings.scratch_folder(task.id())};
    Roster roster = canvas ? canvas->pull()
                           : read_roster(request.submissions, scratch.path / "class",
                                         {spec.path, spec.criteria_file(), spec.prompts_folder()});
    if (request.only) keep_only(*request.only, roster);
    run.has_canvas_ids = roster.has_canvas_ids;
    run.absent = roster.absent;
    Background background{.teams = request.teams};
    for (const Handin& each : roster.handins) {
      if (each.pulled && !each.pulled->group.empty())
        background.teams.emplace(each.id, each.pulled->group);
    }
    for (const std::string& term : request.earlier)
      background.add_earlier(term, scratch.path / "earlier");
    if (request.before_grading) request.before_grading(roster.handins.size());

    Grader first{spec, host};
    const Toolchain toolchain = preflight(spec, roster.handins.size(), host, first, progress);
    Ledger ledger{database, owner, task, request.reuses_results};
    // A command's run is offered only on a store that is meant to be shared.
    const bool takes_help = request.task != nullptr || settings.get("HOMEROOM_DATABASE_URL");
    test_class({spec, toolchain, host, roster, database, task, ledger, progress, request.jobs,
                request.guest_time, takes_help},
               first, run);
    if (!request.only) add_similarity(spec, roster, std::move(background), run, progress);
    if (run.similarity) ledger.add_similar_sources(*run.similarity->sources);
    if (review) {
      run.review = review->judge(roster, run.submissions);
      add_once(run.warnings, review->warnings());
      for (const SubmissionResult& result : run.submissions) ledger.add_reviewed(result);
    }
    ledger.keep_only(run.submissions);
    return summary_of(run);
  };
  own_task ? own_task->run(work) : work();
  apply_staff_changes(database, run);
  return run;
}

json::value summary_of(const Run& run) {
  Run summary{run.run_id,   run.title,  run.canvas_assignment_id, run.has_canvas_ids,  run.reused,
              run.warnings, run.review, run.similarity,           run.canvas,          run.absent,
              run.rubric,   run.scope,  run.canvas_points,        run.canvas_course_id};
  if (summary.similarity) summary.similarity->sources.reset();
  return to_json(summary, codec::with_references());
}

}  // namespace homeroom::staff
