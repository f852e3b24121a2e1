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
#include "grading/feedback.hpp"
#include "grading/preflight.hpp"
#include "grading/spec/criteria.hpp"
#include "grading/spec/formats.hpp"
#include "staff/earlier_term.hpp"
#include "staff/marking/examples.hpp"
#include "staff/run/circumstances.hpp"
#include "staff/run/class_grader.hpp"
#include "staff/run/roster_ids.hpp"
#include "staff/run/spec_warning.hpp"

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

courses::AssignmentChoice with_ids(courses::AssignmentChoice choice,
                                   std::optional<std::int64_t> course_id,
                                   std::optional<std::int64_t> assignment_id) {
  if (!choice.url && !choice.course && !choice.course_id) choice.course_id = course_id;
  if (!choice.url && !choice.assignment_id) choice.assignment_id = assignment_id;
  return choice;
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
    find_class();
    run_.title = canvas_ && !spec_.states_title ? one_line(assignment_->name) : spec_.title;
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
        (canvas_ ? canvas_->place.key() : percent_encode(submissions().generic_string(), "/"));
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

  double points_beside_autograders() const {
    double points = spec_.tested_points();
    for (const Part& part : spec_.parts) {
      if (part.has(Test::Kind::autograder)) points -= part.tests.front().points;
    }
    return points;
  }

  bool can_take_rubric() const {
    return spec_.parts.size() == 1 && spec_.parts[0].is_imported() &&
           spec_.parts[0].criteria.empty() && assignment_ &&
           !grading::criteria_of(*assignment_).empty();
  }

  // Once taken it stays, or a later run would drop the marks that were given by it.
  void take_rubric() {
    if ((request_.adds_rubric || (last_ && last_->uses_canvas_rubric)) && spec_.parts.size() == 1 &&
        spec_.rubric().empty()) {
      spec_.parts[0].criteria =
          can_take_rubric() ? grading::criteria_of(*assignment_) : last_->rubric;
      run_.uses_canvas_rubric = true;
    } else if (can_take_rubric() && !last_) {
      run_.warnings.push_back(
          compose("The assignment has a rubric of {} in Canvas. To mark by those beside the tests, "
                  "grade again with {--rubric}.",
                  counted(grading::criteria_of(*assignment_).size(), "row")));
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

  gradebook::Total total_for(std::optional<double> of_solution,
                             const std::vector<grading::TestReport>& reports) const {
    using Source = gradebook::Total::Source;
    const double rest = points_beside_autograders();
    if (request_.total) return {*request_.total + rest, Source::staff};
    const auto is_unstated = [](const Part& part) {
      return part.has(Test::Kind::autograder) && part.tests.front().points == 0;
    };
    if (std::ranges::none_of(spec_.parts, is_unstated))
      return {spec_.tested_points(), Source::staff};
    if (of_solution) return {*of_solution, Source::solution};
    const std::optional<gradebook::Total> last = last_ ? last_->total : std::nullopt;
    if (last && last->source < Source::canvas)
      return {last->points - last->of_rest.value_or(0) + rest, last->source};
    double in_canvas = run_.canvas_points.value_or(0);
    for (const grading::Criterion& each : run_.rubric) in_canvas -= each.points;
    if (in_canvas > 0) return {in_canvas, Source::canvas};
    return last && run_.only ? *last : gradebook::total_assumed_from(reports);
  }

  void warn_of_setup(const grading::Host& host) {
    for (const Part& part : spec_.parts) {
      const sandbox::System system = host.system_for(part);
      // Whoever uploaded it had no terminal to see this in.
      if (const std::string log = sandbox::log_of_setup(system);
          host.uploader && !trim(log).empty())
        run_.setup_log = run_.setup_log.value_or("") + grading::log_excerpt(log, 8000);
      const auto failed = sandbox::failed_in_setup(system);
      if (failed.empty()) continue;
      run_.warnings.insert(
          run_.warnings.begin(),
          compose("Part of the spec's setup failed, so the spec is the likely cause of lost marks. "
                  "{} It carried on after: {}",
                  host.uploader
                      ? Message{"Correct it, or run it again by grading with {--no-cache}."}
                      : Message{"Correct it and prepare it again."},
                  shorten(one_line(join(failed, "; ")), 300)));
    }
  }

  fs::path submissions() const {
    return request_.submissions.empty() ? spec_.path
                                        : fs::weakly_canonical(fs::absolute(request_.submissions));
  }

  // Where its submissions come from, and which Canvas assignment it is for.
  void find_class() {
    PullRequest pull = request_.pull;
    courses::AssignmentChoice& choice = pull.choice;
    const bool is_named = choice.url || choice.assignment_id || pull.as_of;
    std::optional<std::int64_t> course_id = spec_.canvas_course_id;
    std::optional<std::int64_t> assignment_id = spec_.canvas_assignment_id;
    if (request_.continue_run_id) {
      const Run named = gradebook::read_summary(database_, run_.owner, *request_.continue_run_id);
      gradebook::require_own(named.owner, run_.owner);
      continued_ = gradebook::read_current(database_, named);
      // A cut-off that was forgotten would let later attempts in.
      if (!pull.as_of) pull.as_of = named.as_of;
      const auto known = gradebook::assignments_of(database_, run_.owner, named.scope).at(0);
      if (!course_id) course_id = known.canvas_course_id;
      if (!assignment_id) assignment_id = known.canvas_assignment_id;
    }
    choice = with_ids(choice, course_id, assignment_id);
    run_.canvas_assignment_id = choice.assignment_id;
    if (const auto id = choice.course_id ? choice.course_id : course_id)
      run_.canvas_course_id = *id;
    if (!request_.submissions.empty() || (continued_ && !continued_->canvas && !is_named)) {
      if (!request_.canvas_points || spec_.parts.at(0).is_imported())
        assignment_ = assignment_in_canvas(context_, choice);
      const auto points = request_.canvas_points ? checked_points(*request_.canvas_points)
                          : assignment_          ? assignment_->points_possible
                                                 : std::nullopt;
      run_.canvas_points = points       ? *points
                           : continued_ ? continued_->canvas_points
                                        : Omittable<double>{};
      return;
    }

    if (pull.as_of) run_.as_of = *pull.as_of;
    pull.only = request_.only;
    canvas_ = class_in_canvas(context_, pull, spec_);
    run_.canvas = canvas_->place;
    run_.spec_digest = spec_.digest;
    assignment_ = canvas_->assignment;
    if (assignment_->grading_type == "pass_fail") run_.is_pass_fail = true;
    run_.canvas_assignment_id = canvas_->place.assignment_id;
    if (assignment_->points_possible) run_.canvas_points = *assignment_->points_possible;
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
    if (canvas_) return canvas_->list();
    if (request_.submissions.empty()) return gradebook::stored_roster(*continued_);
    return grading::list_roster(request_.submissions, scratch / "class",
                                {spec_.path, spec_.criteria_file(), spec_.prompts_folder()});
  }

  gradebook::Clues clues_from(const Roster& roster) const {
    gradebook::Clues clues;
    if (continued_) clues.continued = continued_->scope;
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
    if (canvas_)
      keep_ids_of_groups(roster, gradebook::students_of(database_, run_.owner, run_.scope));

    const auto attempts = gradebook::take_in(
        database_, run_, roster,
        canvas_ ? downloads_at_once : std::min<std::size_t>(os::available_cores(), 8), lease,
        progress_);
    gradebook::Ledger ledger{database_, run_, lease, request_.reuses_results};
    // A command's run is offered only on a store that is meant to be shared.
    const bool takes_help =
        !request_.live_run_id &&
        (request_.task != nullptr || context_.settings().get("HOMEROOM_DATABASE_URL"));
    const auto circumstances =
        circumstances_of(database_, run_, spec_, assignment_, roster, attempts);
    const Tested tested = test_class(
        {spec_, toolchain, host, roster, attempts, circumstances, database_, run_, lease, ledger,
         progress_, request_.jobs, request_.guest_time, takes_help, request_.known_reports},
        first);
    if (has_autograder()) {
      run_.total = total_for(of_solution, tested.reports);
      if (points_beside_autograders() > 0) run_.total->of_rest = points_beside_autograders();
    }
    warn_of_spec(run_, tested.reports);
    warn_of_setup(host);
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
  std::optional<Run> continued_;
  std::optional<ClassInCanvas> canvas_;
  std::optional<canvas::Assignment> assignment_;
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

courses::AssignmentChoice choice_for(courses::AssignmentChoice choice, const Spec& spec) {
  return with_ids(std::move(choice), spec.canvas_course_id, spec.canvas_assignment_id);
}

double checked_points(double points) {
  if (points > 0 && points <= grading::most_points) return points;
  throw Error{
      Code::usage,
      {"{--points} takes a number above 0", "Give what the assignment is worth in Canvas."}};
}

std::size_t jobs_in(const Settings& settings) {
  return settings.count("HOMEROOM_JOBS").value_or(os::available_cores());
}

std::string grade_class(Context& context, const RunRequest& request) {
  return ClassRun{context, request}.grade();
}

}  // namespace homeroom::staff
