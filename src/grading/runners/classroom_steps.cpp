#include <fmt/core.h>

#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "grading/feedback.hpp"
#include "grading/runners/fixed_answers.hpp"
#include "grading/runners/junit.hpp"
#include "grading/runners/runners.hpp"

namespace homeroom::grading {
namespace {

TestResult run_pytest(sandbox::Cell& cell, const Test& test, Room& room) {
  constexpr char report[] = "/tmp/.report.xml";
  cell.remove(report);
  TestResult result =
      run_and_judge(cell, test,
                    sandbox::shell_program(fmt::format("export PYTEST_ADDOPTS=--junitxml={}\n{}",
                                                       report, test.command)),
                    room);
  const auto cases = read_junit(cell.read(report, 16 * limits::megabyte).value_or(""));
  if (!cases || cases->empty()) return result;
  const bool is_whole = test.step.score == Step::Score::whole_points;
  std::string failures;
  std::size_t passed = 0;
  for (const JunitCase& each : *cases) {
    const bool counts = each.verdict == JunitCase::Verdict::passed ||
                        (each.verdict == JunitCase::Verdict::skipped && !is_whole);
    counts ? void(++passed)
           : void(failures += fmt::format("{}\n{}\n\n", each.full_name(), each.message));
  }
  pass(result);
  if (passed == cases->size()) return result;
  const double share =
      test.points * static_cast<double>(passed) / static_cast<double>(cases->size());
  result.status = TestStatus::failed;
  result.points =
      is_whole ? std::max(0.0, std::min(std::nearbyint(share), test.points - 1)) : share;
  result.message = fmt::format("It passed {} of {}.", passed, counted(cases->size(), "case"));
  result.log = log_excerpt(trim(failures), 4000);
  return result;
}

TestResult run_step(sandbox::Cell& cell, const Test& test) {
  Room room;
  for (const auto& [path, file] : test.files) cell.write(path, file);
  if (!trim(test.before).empty()) {
    const Test setup{.name = test.name, .points = test.points, .limits = test.limits};
    TestResult result = run_and_judge(cell, setup, sandbox::shell_program(test.before), room);
    if (result.status != TestStatus::passed) {
      result.message = "Its set-up command failed. " + *result.message;
      return result;
    }
  }
  return test.step.score == Step::Score::all_or_nothing
             ? run_and_judge(cell, test, sandbox::shell_program(test.command), room)
             : run_pytest(cell, test, room);
}

}  // namespace

void run_classroom_steps(sandbox::Cell& cell, const Part& part, TestReport& result) {
  std::vector<Verdict> ran;
  // So that none of them moves.
  result.tests.reserve(result.tests.size() + part.tests.size());
  for (const Test& test : part.tests) {
    TestResult step = result.output ? blank_result(test) : run_step(cell, test);
    if (result.output) {
      step.status = TestStatus::skipped;
      step.message = "An earlier step failed.";
    } else if (test.step.is_required && step.status != TestStatus::passed) {
      result.output = step.log.value_or("");
    }
    if (test.step.details != Step::Details::full) {
      step.expected = step.input = {};
      step.printed.reset();
    }
    if (test.step.details == Step::Details::none) step.actual = step.log = {};
    // A step that only prepares is no test that the student has passed.
    const bool only_prepares = test.points == 0 && test.step.is_required;
    if (!only_prepares || step.status != TestStatus::passed)
      ran.push_back({&test, &result.tests.emplace_back(std::move(step))});
  }
  doubt_fixed_answers(ran);
}

}  // namespace homeroom::grading
