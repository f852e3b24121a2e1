#include <fmt/core.h>

#include <set>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "grading/feedback.hpp"
#include "grading/runners/junit.hpp"
#include "grading/runners/runners.hpp"

namespace homeroom::grading {
namespace {

struct SuiteRun {
  sandbox::Limits limits;
  sandbox::Outcome outcome;
  std::optional<std::vector<JunitCase>> cases;
};

// A suite runs many tests, and often a compiler, in one command.
sandbox::Limits limits_for(const Test& test) {
  constexpr double overhead_seconds = 20;
  const double cases = test.cases.empty() ? 50 : static_cast<double>(test.cases.size());
  sandbox::Limits limits = test.limits;
  limits.cpu_seconds = (limits.cpu_seconds * cases) + overhead_seconds;
  limits.wall_seconds = (limits.wall_seconds * cases) + overhead_seconds;
  limits.memory_bytes += 768 * limits::megabyte;
  limits.output_bytes = std::max(limits.output_bytes, 64 * limits::megabyte);
  limits.processes += 192;
  return limits;
}

SuiteRun run_command(Workbench& bench, const Test& test) {
  bench.reset_for(test);
  // A runner that collects tests by name would take in the student's, and stop at a broken one.
  for (const auto& path : bench.own_tests) {
    if (!test.files.contains(path) && (!test.files.empty() || !bench.part.files.empty()))
      bench.cell.remove(path);
  }
  bench.cell.remove(test.junit);  // one that was handed in
  sandbox::Program program = sandbox::shell_program(test.command);
  program.limits = limits_for(test);
  SuiteRun suite{program.limits, bench.cell.run(program), {}};
  if (const auto xml = bench.cell.read(test.junit, 16 * limits::megabyte))
    suite.cases = read_junit(*xml);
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

  static std::string normal(const std::string& name) {
    return replace_all(replace_all(replace_all(name, ".py::", "."), "::", "."), "()", "");
  }
  static void keep_worst(const JunitCase*& kept, const JunitCase& other) {
    if (kept == nullptr || kept->verdict == JunitCase::Verdict::passed) kept = &other;
  }

  std::map<std::string, const JunitCase*> by_full_name_;
  std::map<std::string, const JunitCase*> by_ending_;
};

std::string log_of(const SuiteRun& suite) {
  return excerpt(suite.outcome.output + suite.outcome.errors, 2000);
}

}  // namespace

std::vector<TestResult> blank_results(const Test& test) {
  std::vector<TestResult> results(std::max<std::size_t>(test.cases.size(), 1), blank_result(test));
  for (std::size_t index = 0; index < test.cases.size(); ++index) {
    results[index].name += ": " + test.cases[index];
    results[index].max_points /= static_cast<double>(test.cases.size());
  }
  return results;
}

std::vector<std::string> discover_cases(Workbench& bench, const Test& test) {
  const SuiteRun suite = run_command(bench, test);
  if (auto names = names_of(suite.cases.value_or(std::vector<JunitCase>{})); !names.empty())
    return names;
  throw Error{
      Code::invalid_input,
      {fmt::format("On the spec's own solution, the suite \"{}\" reported no test in {}: {}",
                   test.name, test.junit, log_of(suite)),
       "Correct its command or its junit path, or install what it needs with the spec's setup."}};
}

std::vector<TestResult> run_suite(Workbench& bench, const Test& test, Flags& flags) {
  const SuiteRun suite = run_command(bench, test);
  const std::vector<JunitCase> cases = suite.cases.value_or(std::vector<JunitCase>{});
  Test scored{.name = test.name,
              .points = test.points,
              .hidden = test.hidden,
              .cases = test.cases.empty() ? names_of(cases) : test.cases};
  std::vector<TestResult> results = blank_results(scored);

  const CaseIndex reported_cases{cases};
  bool any_reported = false;
  for (std::size_t index = 0; index < results.size(); ++index) {
    TestResult& result = results[index];
    const JunitCase* reported =
        scored.cases.empty() ? nullptr : reported_cases.find(scored.cases[index]);
    any_reported |= reported != nullptr;
    if (reported != nullptr && reported->verdict == JunitCase::Verdict::passed) {
      pass(result);
    } else if (reported != nullptr) {
      result.message =
          reported->verdict == JunitCase::Verdict::skipped ? "It was skipped." : "It failed.";
      if (!reported->message.empty()) result.log = excerpt(reported->message, 2000);
    } else if (!explain_abnormal_end(suite.outcome, suite.limits, result)) {
      result.message = "It did not run: the code failed to build or load, or exited early.";
      if (index == 0) result.log = log_of(suite);
    }
  }
  if (!any_reported && results.size() > 1 && results.front().status != TestStatus::failed) {
    flags.push_back(
        {FlagCode::suite_stopped,
         fmt::format(
             "The suite \"{}\" was stopped as a whole, so cases that would pass earned nothing.",
             test.name),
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
