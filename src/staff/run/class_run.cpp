#include "staff/run/class_run.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "gradebook/assignments.hpp"
#include "gradebook/attempts.hpp"
#include "gradebook/ledger.hpp"
#include "gradebook/marks.hpp"
#include "gradebook/stored_run.hpp"
#include "grading/copying/compare.hpp"
#include "grading/preflight.hpp"
#include "grading/spec/criteria.hpp"
#include "grading/spec/formats.hpp"
#include "staff/earlier_term.hpp"
#include "staff/marking/examples.hpp"
#include "staff/run/circumstances.hpp"
#include "staff/run/class_grader.hpp"
#include "staff/run/class_source.hpp"
#include "staff/run/roster_ids.hpp"
#include "staff/run/spec_warning.hpp"
#include "staff/run/total.hpp"

namespace homeroom::staff {
namespace {

using gradebook::Run;
using grading::Handin;
using grading::Part;
using grading::Roster;
using grading::Spec;
using grading::Test;

// Enough to keep Canvas and its file store both busy. The HTTP client keeps to Canvas's own limit.
constexpr std::size_t downloads_at_once = 12;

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

class ClassRun {
 public:
  ClassRun(Context& context, const RunRequest& request)
      : context_{context},
        database_{context.database()},
        progress_{context.progress()},
        request_{request},
        spec_{spec_for(request)} {
    run_.owner = context.owner();
    if (request.only) run_.only = *request.only;
    if (request.total &&
        (!has_autograder() || !(request.total > 0) || request.total > grading::most_points))
      throw Error{Code::usage,
                  {"{--total} takes a number above 0, and is for a Gradescope autograder alone",
                   "Any other spec is out of the points of its tests, so leave it out."}};
    source_ = find_class(context, request, spec_, run_);
    run_.title =
        source_.canvas && !spec_.states_title ? one_line(source_.assignment->name) : spec_.title;
    if (request.adds_rubric && !can_take_rubric())
      throw Error{Code::usage,
                  {"{--rubric} is for an autograder with no criteria of its own, and a Canvas "
                   "assignment that has a rubric",
                   "Name such an assignment, or write the criteria in a homeroom.toml."}};
    if (request.adds_rubric) take_rubric();
    request.reviewer != nullptr ? open_review() : require_something_to_grade_by();
  }

  std::string grade() {
    if (request_.known_spec.value_or(spec_.digest) != spec_.digest) return "";
    if (request_.live_run_id) return bring_up_to_date(*request_.live_run_id);
    if (request_.task != nullptr) {
      work(*request_.task);
      return run_.run_id;
    }
    const std::string subject =
        "grade " + percent_encode(spec_.path.generic_string(), "/") + ' ' +
        (source_.canvas ? source_.canvas->place.key()
                        : percent_encode(submissions().generic_string(), "/"));
    tasks::Task task{database_, run_.owner, subject,
                     json::object{{"reuses_results", request_.reuses_results},
                                  {"only", request_.only.value_or("")}},
                     progress_};
    task.run([&] {
      work(task);
      return json::value{};
    });
    return run_.run_id;
  }

 private:
  // One run of an assignment goes at a time, so that the one which was started last stands.
  void wait_for_assignment() {
    turn_.emplace(database_, run_.owner, "assignment " + run_.scope, progress_,
                  tasks::LeaseTerms{.wait = std::chrono::days{1}});
  }

  std::string bring_up_to_date(const std::string& run_id) {
    run_.run_id = run_id;
    run_.scope = gradebook::read_summary(database_, run_.owner, run_id).scope;
    wait_for_assignment();
    if (gradebook::is_settled(database_, gradebook::read_summary(database_, run_.owner, run_id)))
      return "";
    work(*turn_);
    return run_id;
  }

  void work(tasks::Task& task) {
    run_.run_id = task.id();
    work(task.lease());
  }

  bool has_autograder() const { return spec_.has(Test::Kind::autograder); }

  bool can_take_rubric() const {
    return spec_.parts.size() == 1 && spec_.parts[0].is_imported() &&
           spec_.parts[0].criteria.empty() && source_.assignment &&
           !grading::criteria_of(*source_.assignment).empty();
  }

  // Once taken it stays, or a later run would drop the marks that were given by it.
  void take_rubric() {
    if ((request_.adds_rubric || (last_ && last_->uses_canvas_rubric)) && spec_.parts.size() == 1 &&
        spec_.rubric().empty()) {
      spec_.parts[0].criteria =
          can_take_rubric() ? grading::criteria_of(*source_.assignment) : last_->rubric;
      run_.uses_canvas_rubric = true;
    } else if (can_take_rubric() && !last_) {
      run_.warnings.push_back(
          compose("The assignment has a rubric of {} in Canvas. To mark by those beside the tests, "
                  "grade again with {--rubric}.",
                  counted(grading::criteria_of(*source_.assignment).size(), "row")));
    }
    run_.rubric = spec_.rubric();
  }

  void warn_of_changed_levels() {
    for (const grading::Criterion& before :
         last_ ? last_->rubric : std::vector<grading::Criterion>{}) {
      const auto now = std::ranges::find(run_.rubric, before.name, &grading::Criterion::name);
      if (now == run_.rubric.end() || now->levels == before.levels) continue;
      std::size_t count = 0;
      for (const auto& [id, log] : gradebook::marks_in(database_, run_))
        count += std::ranges::any_of(
            log, [&](const auto& mark) { return mark.level && mark.criterion == before.name; });
      if (count > 0)
        run_.warnings.push_back(
            compose("The levels of \"{}\" have changed, and the marks of {} follow them.",
                    before.name, counted(count, "submission")));
    }
  }

  fs::path submissions() const {
    return request_.submissions.empty() ? spec_.path
                                        : fs::weakly_canonical(fs::absolute(request_.submissions));
  }

  void open_review() {
    using enum agents::StoredChat::Reuse;
    chat_.emplace(*request_.reviewer, database_, run_.owner,
                  request_.reuses_results ? any_reply : this_run_only);
    review_.emplace(spec_, request_.brief, request_.reviewer->model(), *chat_, progress_);
  }

  void require_something_to_grade_by() const {
    if (std::ranges::all_of(spec_.parts, [](const Part& part) {
          return part.tests.empty() && part.rules.empty() && part.criteria.empty();
        })) {
      throw Error{Code::usage,
                  {Message{request_.spec} +
                       " has no tests, rules or criteria, so only the agents could grade by it",
                   "Add {--review}."}};
    }
  }

  Roster list_class(const fs::path& scratch) const {
    if (source_.canvas) return source_.canvas->list();
    if (request_.submissions.empty()) return gradebook::stored_roster(*source_.continued);
    return grading::list_roster(request_.submissions, scratch / "class",
                                {spec_.path, spec_.criteria_file(), spec_.prompts_folder()});
  }

  gradebook::Clues clues_from(const Roster& roster) const {
    gradebook::Clues clues;
    if (source_.continued) clues.continued = source_.continued->scope;
    if (!request_.is_upload) clues.spec_folder = percent_encode(spec_.home().generic_string(), "/");
    for (const Part& part : spec_.parts) {
      for (const Test& test : part.tests) clues.test_names.insert(test.name);
    }
    for (const Handin& each : roster.handins) {
      clues.students.insert(each.id);
      for (const std::int64_t member :
           each.pulled ? each.pulled->state.members : std::vector<std::int64_t>{})
        clues.students.insert(std::to_string(member));
    }
    return clues;
  }

  void work(tasks::Lease& lease) {
    progress_("Reading the submissions");
    const Scratch scratch{context_.settings().scratch_folder(run_.run_id)};
    Roster roster = list_class(scratch.path);
    const gradebook::Clues clues = clues_from(roster);
    if (request_.only) keep_only(*request_.only, roster);
    run_.has_canvas_ids = roster.has_canvas_ids;
    run_.absent = roster.absent;
    if (roster.is_past_due && has_autograder()) run_.is_past_due = true;
    std::ranges::copy(roster.warnings, std::back_inserter(run_.warnings));
    grading::Background background{.teams = request_.teams};
    for (const std::string& term : request_.earlier)
      add_earlier_term(context_, term, scratch.path / "earlier", background);
    if (request_.before_grading) request_.before_grading(roster.handins.size());

    const grading::Host host = host_for(context_, request_, spec_);
    const auto solution = request_.solution.transform(grading::read_solution);
    for (const Part& part : spec_.parts) {
      if (!host.uploader) break;
      // The fault may have been the network's, and a server has no other way to try again.
      if (part.setup && !request_.reuses_results &&
          !sandbox::failed_in_setup(host.system_for(part)).empty())
        grading::prepare(spec_, part, host, progress_);
      if (!solution) continue;
      grading::require_prepared(spec_, part, host, progress_);
      grading::fetch_for(spec_, part, solution, host, progress_);
    }
    grading::Grader first{spec_, host};
    const grading::Toolchain toolchain =
        grading::preflight(spec_, roster.handins.size(), host, first, progress_);

    std::optional<double> of_solution;
    if (solution && !toolchain.missing) {
      const grading::TestReport report = first.grade(*solution);
      grading::require_right(report);
      of_solution = report.score;
    }

    if (!turn_) {
      lease.while_held([&] { gradebook::enter_run(database_, run_, clues); });
      wait_for_assignment();
    }
    last_ = gradebook::last_summary(database_, run_);
    take_rubric();
    warn_of_changed_levels();
    if (review_ && run_.uses_canvas_rubric && !request_.adds_rubric) open_review();
    if (source_.canvas)
      keep_ids_of_groups(roster, gradebook::students_of(database_, run_.owner, run_.scope));

    const auto attempts = gradebook::take_in(
        database_, run_, roster,
        source_.canvas ? downloads_at_once : std::min<std::size_t>(os::available_cores(), 8), lease,
        progress_);
    gradebook::Ledger ledger{database_, run_, lease, request_.reuses_results};
    // A command's run is offered only on a store that is meant to be shared.
    const bool takes_help =
        !request_.live_run_id &&
        (request_.task != nullptr || context_.settings().get("HOMEROOM_DATABASE_URL"));
    const auto circumstances =
        circumstances_of(database_, run_, spec_, source_.assignment, roster, attempts);
    const Tested tested = test_class(
        {spec_, toolchain, host, roster, attempts, circumstances, database_, run_, lease, ledger,
         progress_, request_.jobs, request_.guest_time, takes_help, request_.known_reports},
        first);
    if (has_autograder())
      run_.total = total_for(spec_, run_, request_.total, of_solution,
                             last_ ? std::optional<gradebook::Total>{last_->total} : std::nullopt,
                             tested.reports);
    warn_of_spec(run_, tested.reports);
    warn_of_setup(run_, spec_, host);
    run_.reused = tested.reused;
    for (const grading::TestReport& each : tested.reports) run_.reused_tests += each.reused_tests;
    if (!request_.only && !request_.live_run_id)
      compare_code(roster, attempts, std::move(background), ledger);
    if (review_) review(roster, attempts, tested.reports, ledger);

    add_once(run_.warnings, gradebook::warnings_of_marks_elsewhere(database_, run_));
    std::set<std::string> students;
    for (const Handin& each : roster.handins) students.insert(each.id);
    ledger.finish(run_, students);
  }

  void compare_code(const Roster& roster, const std::vector<gradebook::TakenIn>& attempts,
                    grading::Background background, gradebook::Ledger& ledger) try {
    for (const Handin& each : roster.handins) {
      if (each.pulled && !each.pulled->group.empty())
        background.teams.emplace(each.id, each.pulled->group);
    }
    const auto add_brief = [&](const std::optional<fs::path>& file) {
      if (file)
        background.starters.push_back(
            {{file->filename().generic_string(), {read_file(*file, limits::spec_bytes)}}});
    };
    add_brief(spec_.brief);
    for (const Part& part : spec_.parts) {
      add_brief(part.brief);
      background.starters.insert(background.starters.end(),
                                 {part.starter, part.files, part.fallback_files});
      if (!part.prelude.empty())
        background.starters.push_back({{part.language->entry, {part.prelude}}});
      for (const Test& test : part.tests) {
        if (!test.files.empty()) background.starters.push_back(test.files);
      }
    }
    Sha256 hash;
    hash.add_field(build_identity() + background.digest());
    for (const gradebook::TakenIn& each : attempts)
      hash.add_field(each.attempt.id + ' ' + each.attempt.work.value_or(""));
    const std::string key = hash.hex();
    if (ledger.reuse_similarity(key)) return;
    ledger.add_similarity(key, grading::compare_class(roster.handins, background,
                                                      similarity::Extent::likely_pairs, progress_)
                                   .found);
  } catch (const Error& error) {
    if (is_storage_failure(error)) throw;
    run_.warnings.push_back("The code was not compared. " + explain(error));
  }

  void review(const Roster& roster, const std::vector<gradebook::TakenIn>& attempts,
              const std::vector<grading::TestReport>& reports, gradebook::Ledger& ledger) {
    chat_->keep_with(run_.scope);
    const auto proposals = review_->judge(roster, reports, guidance_for(database_, run_));
    for (std::size_t place = 0; place < proposals.size(); ++place) {
      if (proposals[place]) ledger.add(attempts[place].attempt, *proposals[place]);
    }
    run_.rubric = review_->rubric();
    run_.review = review_->summary();
    add_once(run_.warnings, review_->warnings());
  }

  Context& context_;
  store::Database& database_;
  const Progress& progress_;
  const RunRequest& request_;
  Spec spec_;
  Run run_;
  ClassSource source_;
  std::optional<gradebook::RunSummary> last_;  // of the same assignment
  std::optional<tasks::Lease> turn_;
  std::optional<agents::StoredChat> chat_;
  std::optional<grading::Review> review_;
};

}  // namespace

Spec spec_for(const RunRequest& request) {
  const fs::path folder =
      fs::is_directory(request.spec) ? request.spec : request.spec.parent_path();
  Spec spec =
      grading::load_spec(request.spec, request.is_upload ? std::optional{folder} : std::nullopt);
  if (request.image) grading::set_image(spec, *request.image);
  if (request.guest_time) refuse_greedy(spec);
  return spec;
}

grading::Host host_for(Context& context, const RunRequest& request, const Spec& spec) {
  grading::Host host = grading::Host::from(
      context.settings(), {spec.path.has_extension() ? spec.path.parent_path() : spec.path});
  if (!request.submissions.empty())
    host.hidden.push_back(fs::weakly_canonical(fs::absolute(request.submissions)));
  host.hidden.insert(host.hidden.end(), request.earlier.begin(), request.earlier.end());
  if (request.solution) host.hidden.push_back(*request.solution);
  if (request.is_upload) host.uploader = context.owner().id;
  return host;
}

std::size_t jobs_in(const Settings& settings) {
  return settings.count("HOMEROOM_JOBS").value_or(os::available_cores());
}

std::string grade_class(Context& context, const RunRequest& request) {
  return ClassRun{context, request}.grade();
}

}  // namespace homeroom::staff
