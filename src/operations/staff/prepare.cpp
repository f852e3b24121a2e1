#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "core/context.hpp"
#include "core/declare.hpp"
#include "grading/feedback.hpp"
#include "grading/grader.hpp"
#include "grading/preflight.hpp"
#include "operations/staff/grade.hpp"

namespace homeroom::operations {
namespace {

struct PrepareInput {
  std::string spec;
  std::optional<std::string> solution;
  std::optional<std::string> image;
};
BOOST_DESCRIBE_STRUCT(PrepareInput, (), (spec, solution, image))

struct PreparedSetup {
  std::string script;
  std::string kept_in;
  std::string log;
  std::vector<std::string> failed_commands;
  std::vector<std::string> stand_ins;
};
BOOST_DESCRIBE_STRUCT(PreparedSetup, (), (script, kept_in, log, failed_commands, stand_ins))

struct Prepared {
  std::vector<PreparedSetup> setups;
  Messages warnings;
  Omittable<double> solution_score;
  bool own_solution_passes = false;
};
BOOST_DESCRIBE_STRUCT(Prepared, (), (setups, warnings, solution_score, own_solution_passes))

// With no network, as a student's work will be.
void try_offline(grading::Spec& spec, const grading::Host& host,
                 const std::optional<grading::Submission>& solution, const Progress& progress,
                 Prepared& output) {
  grading::Grader grader{spec, host};
  if (const auto missing = grading::preflight(spec, 1, host, grader, progress).missing)
    throw Error{Code::unavailable, {*missing, "Then prepare it again."}};
  output.own_solution_passes = std::ranges::any_of(
      spec.parts, [](const grading::Part& part) { return part.solution.has_value(); });
  if (!solution) return;
  progress("Grading the solution");
  const grading::TestReport report = grader.grade(*solution);
  output.solution_score = report.score.value();
  try {
    grading::require_right(report);
  } catch (const Error& error) {
    if (report.score <= 0) throw;
    output.warnings.push_back(error.cause());
  }
}

Prepared handle_prepare(Context& context, const PrepareInput& input) {
  if (input.spec.empty())
    throw Error{Code::usage,
                {"No spec was named", "{?terminal}Run it as {homeroom prepare SPEC}."}};
  grading::Spec spec = grading::load_spec(input.spec);
  if (input.image) grading::set_image(spec, *input.image);
  const auto host = grading::Host::from(context.settings(), {});
  const auto solution = input.solution.transform(grading::read_solution);
  Prepared output;
  for (const grading::Part& part : spec.parts) {
    if (!part.setup) continue;
    const auto folder = [&] { return host.system_for(part).prepared->generic_string(); };
    if (std::ranges::count(output.setups, folder(), &PreparedSetup::kept_in) == 0) {
      const auto report = grading::prepare(spec, part, host, context.progress());
      output.setups.push_back({grading::excerpt(part.setup->script, 20'000),
                               folder(),
                               grading::log_excerpt(report.log, 8000),
                               {},
                               report.stand_ins});
      for (const auto& command : report.failed_commands)
        output.setups.back().failed_commands.push_back(one_line(command));
    }
    grading::fetch_for(spec, part, solution, host, context.progress());
    if (!input.solution && !part.solution && grading::fetches_while_testing(part))
      output.warnings.emplace_back(
          "Its tests may download libraries, which grading cannot. Give {--solution}, so that all "
          "of them are fetched now.");
  }
  try {
    try_offline(spec, host, solution, context.progress(), output);
  } catch (const Error& error) {
    std::string clues;
    std::vector<std::string> stand_ins;
    for (const PreparedSetup& setup : output.setups) {
      add_once(stand_ins, setup.stand_ins);
      if (!setup.failed_commands.empty())
        clues += fmt::format("The setup carried on after this failed: {}. ",
                             shorten(join(setup.failed_commands, "; "), 500));
    }
    if (stand_ins.empty()) throw Error{error.code(), {error.cause(), clues + error.remedy()}};
    throw Error{
        error.code(),
        {error.cause(), compose("{}{} For the very versions that it names, give {--image}. {}",
                                clues, join(stand_ins, " "), error.remedy())}};
  }
  return output;
}

View present_prepare(const Prepared& output) {
  View view{.closing = output.setups.empty()
                           ? "This spec has no setup, so there is nothing to prepare."
                           : "Ready to grade."};
  for (const PreparedSetup& setup : output.setups) {
    view.add_each("ran", split(setup.script, "\n"));
    view.add_each("said", split(setup.log, "\r\n"));
    view.rows.push_back({"kept in", {setup.kept_in, Tone::good}});
    for (const auto& command : setup.failed_commands)
      view.warnings.push_back("The setup carried on after this failed: " + command);
  }
  if (output.own_solution_passes)
    view.rows.push_back({"solution", {"passes every test", Tone::good}});
  if (output.solution_score)
    view.rows.push_back({"solution", fmt::format("scores {:g}", *output.solution_score)});
  // A solution that passes shows that what failed was not needed.
  view.failed = !view.warnings.empty() && !(output.solution_score && output.warnings.empty());
  if (view.failed) view.closing = "What it installed is kept, but may be incomplete.";
  if (output.solution_score && !output.warnings.empty()) {
    view.failed = true;
    view.closing =
        "What it installed is kept, but the solution does not pass, so right work would lose "
        "marks.";
  }
  add_once(view.warnings, output.warnings);
  for (const PreparedSetup& setup : output.setups)
    add_once(view.warnings, {setup.stand_ins.begin(), setup.stand_ins.end()});
  return view;
}

}  // namespace

FieldNote image_note() {
  return {"image", "Grade in this OCI image: a registry's reference, or an archive", "IMAGE",
          Reach::local};
}

Operation prepare() {
  return declare({.name = "prepare",
                  .command = "prepare",
                  .caller = Caller::local_owner,
                  .effect = Effect::writes,
                  .summary = "Run a spec's setup once, with the network, and keep what it installs",
                  .examples = {"homeroom prepare autograder.zip"}},
                 {{.name = "spec",
                   .help = "As for grade",
                   .placeholder = "SPEC",
                   .reach = Reach::local,
                   .positional = true},
                  {"solution", "A right answer, run once so that what its tests download is kept",
                   "DIR", Reach::local},
                  image_note()},
                 handle_prepare, present_prepare);
}

}  // namespace homeroom::operations
