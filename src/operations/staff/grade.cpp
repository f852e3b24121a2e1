#include "operations/staff/grade.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "core/declare.hpp"
#include "gradebook/report/reports.hpp"
#include "gradebook/report/statistics.hpp"
#include "operations/result_rows.hpp"
#include "staff/pull.hpp"

namespace homeroom::operations {
namespace {

using gradebook::points_text;
using grading::Status;
using staff::most_jobs;

std::string class_summary(const Graded& output) {
  gradebook::Statistics all = gradebook::sum_up(output.submissions);
  std::string text = fmt::format("{}: {} graded, {} to review, {} not graded", output.title,
                                 all.graded, all.needs_review, all.not_graded);
  if (output.reused > 0) text += fmt::format(" ({} unchanged since an earlier run)", output.reused);
  if (!output.absent.empty()) {
    const auto excused = std::ranges::count(output.absent, grading::Absent::Reason::excused,
                                            &grading::Absent::reason);
    text += fmt::format("; {} missing, {} excused", std::ssize(output.absent) - excused, excused);
  }
  if (all.graded + all.needs_review > 0) {
    text += fmt::format("\nMean {}, median {}, out of {}", points_text(all.mean),
                        points_text(all.median), points_text(all.max_score));
  }
  std::ranges::sort(all.tests, {},
                    [](const auto& test) { return std::pair{test.percent(), test.name}; });
  for (std::size_t index = 0;
       index < std::min<std::size_t>(all.tests.size(), 3) && all.tests[index].percent() < 100;
       ++index) {
    text += fmt::format("\n{:>3.0f}% passed {}", all.tests[index].percent(),
                        one_line(all.tests[index].name));
  }
  if (output.similarity && !output.similarity->groups.empty())
    text += "\nSimilar code: " + gradebook::standing_out(*output.similarity);
  if (output.review) {
    const llm::Usage& usage = output.review->usage;
    text += fmt::format(
        "\n{} to {}: {} tokens in, {} out. Its scores are proposals; to test them against yours:\n "
        " homeroom calibrate {} GRADES.csv",
        counted(usage.calls, "call"), one_line(output.review->model), usage.prompt_tokens,
        usage.completion_tokens, output.run_id);
  }
  text += "\nRun " + output.run_id;
  if (all.needs_review > 0 || output.canvas)
    text += fmt::format(". Next: homeroom {} {}", all.needs_review > 0 ? "review" : "post-grades",
                        output.run_id.substr(0, 8));
  return text + (output.out ? "\nOpen " + (fs::path{*output.out} / "index.html").string()
                            : "\nAdd --out DIR for grades.csv and a page for each student.");
}

View present(const Graded& output) {
  View view{.headings = {"ID", "STATUS", "SCORE", "OUT OF", "REMARKS"},
            .closing = class_summary(output),
            .warnings = output.warnings};
  for (const auto& each : output.submissions) {
    const Tone tone = each.status == Status::graded         ? Tone::good
                      : each.status == Status::needs_review ? Tone::caution
                                                            : Tone::bad;
    view.rows.push_back({each.id,
                         {name_of(each.status), tone},
                         each.score ? points_text(*each.score) : "",
                         points_text(each.max_score),
                         remark_on(each)});
    view.failed |= each.status == Status::not_graded;
  }
  return view;
}

}  // namespace

std::optional<Instant> time_in(const std::optional<std::string>& typed) {
  if (!typed) return std::nullopt;
  if (const auto time = parse_typed_time(*typed)) return time;
  throw Error{
      Code::usage,
      {fmt::format("\"{}\" is not a time", one_line(*typed)),
       "Write it like 2027-01-15T23:59, in this machine's zone, or end it with Z or -05:00."}};
}

FieldNotes pull_notes() {
  return {{"course_id", "The course to pull the submissions from", "ID"},
          {"assignment_id", "The Canvas assignment to pull, or that grades.csv is for", "ID"},
          {"as_of", "Pull each student's last attempt up to this time", "TIME"},
          {"only", "Grade this submission alone", "ID"}};
}

FieldNotes with_background_notes(FieldNotes notes) {
  notes.insert(
      notes.end(),
      {{"earlier", "An earlier term's submissions, to compare with too; may be repeated", "FILE",
        Reach::local},
       {"groups", "A CSV of ids and groups, whose members are not compared with each other", "FILE",
        Reach::local}});
  return notes;
}

grading::Teams teams_in(const std::optional<std::string>& file) {
  return file ? grading::read_teams(*file, read_file(*file, limits::grades_bytes))
              : grading::Teams{};
}

void make_report_folder(const std::string& out, const std::string& submissions) {
  if (!submissions.empty() && is_inside(out, submissions)) {
    throw Error{Code::usage,
                {"{--out} is among the submissions, where the next run would take it for one",
                 "Name a folder outside them."}};
  }
  fs::create_directories(out);
}

Graded grade_and_report(Context& context, const GradeInput& input) {
  const std::int64_t jobs =
      input.jobs ? *input.jobs : static_cast<std::int64_t>(staff::jobs_in(context.settings()));
  if (input.spec.empty() || jobs < 1 || jobs > most_jobs) {
    throw Error{Code::usage,
                {compose("grade needs a spec, and {--jobs} from 1 to {}", most_jobs),
                 "{?terminal}Run it as {homeroom grade SPEC SUBMISSIONS}."}};
  }
  if (input.brief && !input.review)
    throw Error{Code::usage,
                {"{--brief} is read by the agents alone", "Add {--review}, or leave it out."}};
  staff::PullRequest pull{
      {{{}, input.course_id, input.course}, input.assignment_id}, time_in(input.as_of), input.only};
  if (Url::parse(input.submissions)) pull.choice.url = input.submissions;
  const std::string submissions = pull.choice.url ? "" : input.submissions;
  if (pull.as_of && !submissions.empty())
    throw Error{Code::usage,
                {"{--as-of} needs each attempt, which only Canvas has",
                 "Leave out SUBMISSIONS, and name the assignment."}};
  std::optional<llm::Client> reviewer;
  if (input.review) reviewer.emplace(context.http(), context.model());
  if (input.out) make_report_folder(*input.out, submissions);
  Graded output{staff::grade_class({input.spec, submissions, static_cast<std::size_t>(jobs),
                                    !input.no_cache, reviewer ? &*reviewer : nullptr, input.brief,
                                    input.earlier, teams_in(input.groups), input.only,
                                    std::bind_front(staff::find_class, std::ref(context), pull)},
                                   context.settings(), context.database(), context.progress()),
                input.out};
  if (input.assignment_id) output.canvas_assignment_id = input.assignment_id;
  if (input.out && output.has_canvas_ids && !output.canvas_assignment_id) {
    output.warnings.emplace_back(
        "grades.csv names no assignment id, so Canvas may offer to make a new assignment. Add "
        "{--assignment-id}.");
  }
  if (input.out) {
    context.progress()("Writing the reports");
    gradebook::write_reports(output, *input.out);
  }
  if (output.similarity) output.similarity->sources.reset();
  return output;
}

Operation grade() {
  return declare(
      {.name = "grade",
       .command = "grade",
       .caller = Caller::local_owner,
       .effect = Effect::writes,
       .summary = "Grade a class's submissions in a sandbox",
       .examples = {"homeroom grade lab3 submissions.zip --out results",
                    "homeroom grade lab3 --course-id 12 --assignment-id 345",
                    "homeroom grade problem.md submissions --review --out results"}},
      with_background_notes(
          FieldNotes{
              {.name = "spec",
               .help =
                   "A folder with homeroom.toml, a Gradescope autograder, autograding.json, or a "
                   "problem statement",
               .placeholder = "SPEC",
               .reach = Reach::local,
               .positional = true},
              {.name = "submissions",
               .help = "Canvas's zip, or a folder with an entry for each student; without it, they "
                       "are pulled",
               .placeholder = "SUBMISSIONS",
               .reach = Reach::local,
               .positional = true},
              {"out", "Write grades.csv, a page for staff and one for each student here", "DIR",
               Reach::local},
              {"jobs", "How many to grade at once; one for each core by default", "N"},
              {"course", "The course's code, in place of its id", "CODE"},
              {"review",
               "Send the code to a model, whose agents propose a score for each criterion"},
              {"brief", "The assignment's text for --review, in place of the spec's", "FILE",
               Reach::local},
              {"no_cache", "Grade again even what has not changed, and ask the model again"}} +
          pull_notes()),
      grade_and_report, present);
}

}  // namespace homeroom::operations
