#include "grading/run.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "grading/changes.hpp"
#include "grading/copying/compare.hpp"
#include "grading/feedback.hpp"
#include "grading/ledger.hpp"
#include "grading/preflight.hpp"
#include "grading/review/review.hpp"

namespace homeroom::grading {
namespace {

std::string digest_of(const Files& files) {
  std::string all;
  for (const auto& [path, file] : files)
    all += fmt::format("{}\n{}{}\n", path, sha256_hex(file.bytes), file.executable);
  return sha256_hex(all);
}

// What the result says of the student and of Canvas, which no reuse may make stale.
void label(SubmissionResult& result, const Handin& handin) {
  result.id = handin.id;
  const std::string& name = handin.pulled ? handin.pulled->full_name : handin.name;
  result.name = name.empty() ? Omittable<std::string>{} : name;
  if (handin.is_from_canvas) result.late = handin.is_late;
  if (!handin.attachment_ids.empty()) result.attachment_ids = handin.attachment_ids;
  if (!handin.pulled) return;
  result.submitted_at = handin.pulled->submitted_at;
  result.seconds_late = handin.pulled->seconds_late;
  result.canvas = handin.pulled->standing;
}

void keep_only(const std::string& id, Roster& roster) {
  std::erase_if(roster.handins, [&](const Handin& each) {
    const bool is_member = each.pulled && std::ranges::count(each.pulled->standing.members,
                                                             parse_number<std::int64_t>(id)) > 0;
    if (each.id != id && !is_member) roster.other_names.push_back(each.name);
    return each.id != id && !is_member;
  });
  roster.absent.clear();
  if (!roster.handins.empty()) return;
  throw Error{Code::not_found,
              {fmt::format("No submission has the id {}", id),
               "Give --only an id that a whole run shows."}};
}

std::vector<Criterion> rubric_of(const Spec& spec) {
  std::vector<Criterion> rubric;
  for (const Part& part : spec.parts) {
    for (const Criterion& each : part.criteria)
      rubric.emplace_back(each).name.insert(0, part.prefix());
  }
  return rubric;
}

double possible_points(const Spec& spec) {
  double points = 0;
  for (const Part& part : spec.parts) points += part.points();
  return points;
}

std::vector<std::string> warnings_about(const Spec& spec) {
  const bool shares_process = std::ranges::any_of(spec.parts, [](const Part& part) {
    return (part.language == nullptr && !part.is_statement()) || part.has(Test::Kind::suite);
  });
  if (!shares_process) return {};
  return {
      "These tests share a process or a folder with the student's code, which could read them or "
      "forge their result. Call and program tests do not."};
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

class ClassGrader {
 public:
  ClassGrader(const Spec& spec, const Toolchain& toolchain, const Roster& roster, Ledger& ledger,
              Run& run, const Progress& progress)
      : spec_{spec},
        toolchain_{toolchain},
        roster_{roster},
        ledger_{ledger},
        run_{run},
        progress_{progress},
        // Another build of Homeroom may grade differently.
        conditions_{sha256_hex(
            fmt::format("{} {} {}", spec.digest, toolchain.fingerprint, build_identity()))} {
    run_.submissions.resize(roster.handins.size());
  }

  // The first job takes over the sandboxes that checked the spec.
  void grade_all(Grader& first, const Host& host, std::size_t jobs, std::optional<Seconds> time) {
    if (time) patience_.deadline = Patience::after(*time);
    std::vector<std::future<void>> workers;
    workers.push_back(in_background([&] { work(first); }));
    while (workers.size() < std::min(jobs, roster_.handins.size())) {
      workers.push_back(in_background([&] {
        Grader own{spec_, host};
        work(own);
      }));
    }
    try {
      for (auto& worker : workers) {
        while (worker.wait_for(std::chrono::milliseconds{250}) != std::future_status::ready)
          ledger_.save();
        worker.get();
      }
    } catch (...) {
      next_ = roster_.handins.size();
      throw;
    }
    ledger_.save();
    run_.reused = reused_;
  }

 private:
  void work(Grader& grader) {
    for (auto index = next_++; index < roster_.handins.size(); index = next_++) {
      const std::string digest = grade(grader, roster_.handins[index], run_.submissions[index]);
      label(run_.submissions[index], roster_.handins[index]);
      ledger_.add(run_.submissions[index], digest);
      progress_({"Grading", ++done_, roster_.handins.size()});
    }
  }

  // Returns the digest of what was graded.
  std::string grade(Grader& grader, const Handin& handin, SubmissionResult& result) {
    SubmissionResult blank{.id = handin.id};
    try {
      const Submission submission = unpack(handin);
      blank.work = digest_of(submission.files);
      ledger_.add_files(*blank.work, submission.files);
      if (toolchain_.missing) throw Error{Code::unavailable, {*toolchain_.missing, ""}};
      std::string digest = sha256_hex(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", conditions_, handin.id,
                                                  handin.name, handin.pulled.has_value(),
                                                  join(submission.flags, "\n"), *blank.work));
      if (auto known = ledger_.find(digest)) {
        result = std::move(*known);
        ++reused_;
      } else {
        if (patience_.has_run_out()) {
          throw Error{Code::over_quota,
                      {"The run reached this server's limit of time",
                       "Start it again, to go on from here."}};
        }
        result = blank;
        label(result, handin);
        grader.grade(submission, result);
      }
      return digest;
    } catch (const std::exception& failure) {
      result = blank;
      result.status = Status::not_graded;
      result.max_score = possible_points(spec_);
      result.reason = excerpt(explain(failure), 3000);
      return "";
    }
  }

  const Spec& spec_;
  const Toolchain& toolchain_;
  const Roster& roster_;
  Ledger& ledger_;
  Run& run_;
  const Progress& progress_;
  std::string conditions_;
  Patience patience_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<std::int64_t> reused_ = 0;
};

}  // namespace

Run grade_class(const RunRequest& request, const Settings& settings, store::Database& database,
                const Progress& progress) {
  Spec spec = load_spec(request.spec,
                        request.task != nullptr ? SpecReach::own_folder : SpecReach::anywhere);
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
                {request.spec.string() +
                     " has no tests, rules or criteria, so only the agents could grade by it",
                 "Add --review."}};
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
  if (canvas) {
    run.canvas = canvas->place;
    run.canvas_assignment_id = canvas->place.assignment_id;
  }
  const auto work = [&] {
    progress("Reading the submissions");
    const Scratch scratch{host.data_folder / "unpacked" / task.id()};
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
    ClassGrader{spec, toolchain, roster, ledger, run, progress}.grade_all(first, host, request.jobs,
                                                                          request.guest_time);
    if (!request.only) add_similarity(spec, roster, std::move(background), run, progress);
    if (run.similarity) ledger.add_similar_sources(*run.similarity->sources);
    if (review) {
      review->judge(roster, run);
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
  Run summary{run.run_id,   run.title,  run.canvas_assignment_id, run.has_canvas_ids, run.reused,
              run.warnings, run.review, run.similarity,           run.canvas,         run.absent,
              run.rubric,   run.scope};
  if (summary.similarity) summary.similarity->sources.reset();
  return to_json(summary);
}

}  // namespace homeroom::grading
