#include <fmt/core.h>

#include <numeric>
#include <set>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "grading/commands.hpp"
#include "grading/feedback.hpp"
#include "grading/runners/junit.hpp"
#include "grading/runners/notebooks.hpp"
#include "grading/runners/runners.hpp"
#include "grading/toolchain.hpp"

namespace homeroom::grading {
namespace {

struct SuiteRun {
  sandbox::Limits limits;
  sandbox::Outcome outcome;
  std::optional<std::vector<JunitCase>> cases;
  bool is_patient = false;  // see assets/sandbox/patient
};

// A suite runs many tests, and often a compiler, in one command.
sandbox::Limits limits_for(const Test& test) {
  const double overhead_seconds = uses_build_tool(test.command) ? 120 : 20;
  const double cases = test.cases.empty() ? 50 : static_cast<double>(test.cases.size());
  sandbox::Limits limits = test.limits;
  limits.cpu_seconds = (limits.cpu_seconds * cases) + overhead_seconds;
  limits.wall_seconds = (limits.wall_seconds * cases) + overhead_seconds;
  limits.memory_bytes += (uses_build_tool(test.command) ? 1792 : 768) * limits::megabyte;
  limits.output_bytes = std::max(limits.output_bytes, 64 * limits::megabyte);
  limits.processes += 192;
  return limits;
}

// Where the spec does not say, those of Maven and Gradle.
std::vector<std::string> reports_of(sandbox::Cell& cell, const Test& test) {
  if (test.junit.ends_with(".xml") && !test.junit.contains('*')) return {test.junit};
  sandbox::Program find = sandbox::shell_program(
      R"(shopt -s globstar nullglob; IFS=; for each; do for path in $each; do find "./$path" -type f \( -name '*.xml' -o -path "./$path" \); done; done)");
  find.words.emplace_back("find");
  test.junit.empty()
      ? void(find.words.insert(
            find.words.end(),
            {"**/target/surefire-reports", "**/target/failsafe-reports", "**/build/test-results"}))
      : find.words.push_back(test.junit);
  find.limits = build_limits;
  auto paths = split(cell.run(find).output, "\n");
  constexpr std::size_t most_reports = 1000;
  paths.resize(std::min(paths.size(), most_reports));
  std::ranges::sort(paths);
  return paths;
}

SuiteRun run_command(Workbench& bench, const Test& test, const std::string& exports = "") {
  bench.reset_for(test);
  // A runner that collects tests by name would take in the student's, and stop at a broken one.
  for (const auto& path : bench.own_tests) {
    if (!test.files.contains(path) && (!test.files.empty() || !bench.part.files.empty()))
      bench.cell.remove(path);
  }
  for (const std::string& handed_in : reports_of(bench.cell, test)) bench.cell.remove(handed_in);
  // Go names the cases that pass only when asked.
  sandbox::Program program = sandbox::shell_program(
      exports + (test.junit.empty() ? "export GOFLAGS=-v; " : "") + test.command);
  program.limits =
      bench.has_notebooks ? with_room_for_notebook(limits_for(test), bench.part) : limits_for(test);
  SuiteRun suite{program.limits, bench.cell.run(program), {}};
  std::size_t room = 16 * limits::megabyte;
  for (const std::string& path : reports_of(bench.cell, test)) {
    const std::string xml = bench.cell.read(path, room).value_or("");
    room -= xml.size();
    if (const auto cases = read_junit(xml)) {
      if (!suite.cases) suite.cases.emplace();
      suite.cases->insert(suite.cases->end(), cases->begin(), cases->end());
    }
  }
  if (!suite.cases && test.junit.empty()) {
    if (auto cases = read_printed_cases(suite.outcome.output); !cases.empty())
      suite.cases = std::move(cases);
  }
  return suite;
}

std::vector<std::string> names_of(const std::vector<JunitCase>& cases) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const JunitCase& each : cases) {
    if (each.verdict != JunitCase::Verdict::skipped && seen.insert(each.full_name()).second)
      names.push_back(each.full_name());
  }
  return names;
}

std::string normal(const std::string& name) {
  return replace_all(replace_all(replace_all(name, ".py::", "."), "::", "."), "()", "");
}

bool is_named(const std::string& full_name, const std::string& name) {
  return ('.' + normal(full_name)).ends_with('.' + normal(name));
}

// Each case under its full name and each shorter ending of it. Where several share one, the worst
// counts.
class CaseIndex {
 public:
  explicit CaseIndex(const std::vector<JunitCase>& cases) {
    for (const JunitCase& each : cases) {
      const std::string full = normal(each.full_name());
      keep_worst(by_full_name_[full], each);
      for (auto dot = full.find('.'); dot < longest_prefix; dot = full.find('.', dot + 1))
        keep_worst(by_ending_[full.substr(dot + 1)], each);
    }
  }

  const JunitCase* find(const std::string& name) const {
    for (const auto* index : {&by_full_name_, &by_ending_}) {
      if (const auto found = index->find(normal(name)); found != index->end()) return found->second;
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t longest_prefix = 200;

  static void keep_worst(const JunitCase*& kept, const JunitCase& other) {
    if (kept == nullptr || kept->verdict == JunitCase::Verdict::passed) kept = &other;
  }

  std::map<std::string, const JunitCase*> by_full_name_;
  std::map<std::string, const JunitCase*> by_ending_;
};

std::string log_of(const SuiteRun& suite) {
  return log_excerpt(suite.outcome.output + suite.outcome.errors, 2000);
}

auto passes_of(const SuiteRun& suite) {
  return suite.cases
             ? std::ranges::count(*suite.cases, JunitCase::Verdict::passed, &JunitCase::verdict)
             : 0;
}

// A script that asks for input, or runs itself, stops the tests that import it.
SuiteRun run_patiently(Workbench& bench, const Test& test) {
  SuiteRun suite = run_command(bench, test);
  static const Pattern started{R"(reading from stdin|EOFError|SystemExit|\bargv\b)"};
  if (bench.part.language->name != "python" || suite.outcome.succeeded() ||
      (suite.cases && !started.found_in(suite.outcome.output + suite.outcome.errors)))
    return suite;
  SuiteRun again =
      run_command(bench, test, "export PYTHONPATH=/homeroom/patient${PYTHONPATH:+:$PYTHONPATH}; ");
  again.is_patient = true;
  return passes_of(again) > passes_of(suite) ? again : suite;
}

}  // namespace

std::vector<double> points_of_cases(const Test& test, const std::vector<std::string>& cases) {
  std::vector<double> points(cases.size(), 1);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    for (const auto& [name, weight] : test.weights) {
      if (is_named(cases[index], name)) points[index] = weight;
    }
  }
  const double sum = std::accumulate(points.begin(), points.end(), 0.0);
  for (double& each : points) each = sum > 0 ? test.points * each / sum : 0;
  return points;
}

void check_weights(const Test& test) {
  for (const auto& [name, weight] : test.weights) {
    if (std::ranges::any_of(test.cases, [&](const auto& each) { return is_named(each, name); }))
      continue;
    throw Error{
        Code::invalid_input,
        {fmt::format("The suite \"{}\" has a weight for \"{}\", which is not among its cases",
                     test.name, name),
         test.cases.empty() ? "Give the spec a solution, or list the cases in expected."
                            : "Its cases are: " + shorten(join(test.cases, ", "), 1000)}};
  }
}

std::vector<TestResult> blank_results(const Test& test) {
  std::vector<TestResult> results(std::max<std::size_t>(test.cases.size(), 1), blank_result(test));
  const std::vector<double> points = points_of_cases(test, test.cases);
  for (std::size_t index = 0; index < test.cases.size(); ++index) {
    results[index].name += ": " + test.cases[index];
    results[index].max_points = points[index];
  }
  return results;
}

std::vector<std::string> discover_cases(Workbench& bench, const Test& test) {
  const SuiteRun suite = run_command(bench, test);
  if (auto names = names_of(suite.cases.value_or(std::vector<JunitCase>{})); !names.empty())
    return names;
  throw Error{Code::invalid_input,
              {fmt::format("On the spec's own solution, the suite \"{}\" reported no test{}: {}",
                           test.name, test.junit.empty() ? "" : " in " + test.junit, log_of(suite)),
               "Correct its command or its junit path, or install what it needs with the spec's "
               "setup. {?terminal}If it downloads anything, run {homeroom prepare} first."}};
}

std::vector<TestResult> run_suite(Workbench& bench, const Test& test, Flags& flags) {
  const SuiteRun suite = run_patiently(bench, test);
  const std::vector<JunitCase> cases = suite.cases.value_or(std::vector<JunitCase>{});
  Test scored{.name = test.name,
              .points = test.points,
              .hidden = test.hidden,
              .cases = test.cases.empty() ? names_of(cases) : test.cases,
              .weights = test.weights};
  std::vector<TestResult> results = blank_results(scored);

  const CaseIndex reported_cases{cases};
  bool any_reported = false;
  std::size_t unreported = 0;
  for (std::size_t index = 0; index < results.size(); ++index) {
    TestResult& result = results[index];
    const JunitCase* reported =
        scored.cases.empty() ? nullptr : reported_cases.find(scored.cases[index]);
    any_reported |= reported != nullptr;
    unreported += reported == nullptr ? 1 : 0;
    if (reported != nullptr && reported->verdict == JunitCase::Verdict::passed) {
      pass(result);
      static const Pattern about_loading{"(?i)import($|[^a])|guard|side.?effect"};
      if (suite.is_patient && about_loading.found_in(reported->name)) {
        result.unsure = true;
        result.message = "It may pass only because the script was kept from starting itself.";
      }
    } else if (reported != nullptr) {
      result.message =
          reported->verdict == JunitCase::Verdict::skipped ? "It was skipped." : "It failed.";
      if (!reported->message.empty()) result.log = log_excerpt(reported->message, 2000);
    } else if (!explain_abnormal_end(suite.outcome, suite.limits, result)) {
      result.message = "It did not run: the code failed to build or load, or exited early.";
      if (unreported == 1) result.log = log_of(suite);
    }
  }
  // One case that panics ends all of Go's.
  if (any_reported ? unreported > 0
                   : results.size() > 1 && results.front().status != TestStatus::failed) {
    flags.push_back(
        {FlagCode::suite_stopped,
         fmt::format("The suite \"{}\" did not run {}, so any that would pass earned nothing.",
                     test.name, counted(unreported, "case")),
         test.name});
  }
  // Only a solution that passes shows that the suite itself works.
  if (!any_reported && !bench.part.solution) {
    if (!suite.cases && results.front().status == TestStatus::failed &&
        !suite.outcome.succeeded()) {
      throw Error{Code::invalid_input,
                  {fmt::format("The suite \"{}\" wrote no report, and the spec has no solution to "
                               "show that it can: {}",
                               test.name, log_of(suite)),
                   "Give the spec a solution."}};
    }
    flags.push_back(
        {FlagCode::suite_unproven,
         fmt::format("The suite \"{}\" reported none of its cases, and the spec has no solution to "
                     "show that it can.",
                     test.name),
         test.name});
  }
  return results;
}

}  // namespace homeroom::grading
