#include <fmt/core.h>

#include "base/text.hpp"
#include "grading/feedback.hpp"
#include "grading/runners/fixed_answers.hpp"
#include "grading/runners/runners.hpp"

namespace homeroom::grading {
namespace {

sandbox::Program with_arguments(sandbox::Program program, const std::vector<std::string>& args) {
  // They reach a shell as parameters, so that none is read as shell syntax.
  if (!args.empty() && program.words.front() == "/bin/bash") {
    program.words.back() = std::string{trim(program.words.back())} + " \"$@\"";
    program.words.emplace_back("bash");
  }
  program.words.insert(program.words.end(), args.begin(), args.end());
  return program;
}

// Whether the expected lines come in order, each at the end of a line, and something else does too.
bool ends_lines_of(std::string_view expected, std::string_view actual) {
  const auto wanted = lines(trim(expected));
  std::size_t found = 0;
  for (const auto line : lines(actual)) {
    if (found == wanted.size() || !trim(line).ends_with(trim(wanted[found]))) continue;
    const auto before = trim(line).substr(0, trim(line).size() - trim(wanted[found]).size());
    if (before.empty() || std::string_view{" :?>"}.contains(before.back())) ++found;
  }
  return found > 0 && found == wanted.size() && !differs_only_in_whitespace(expected, actual);
}

// These two say whether the run fell short of what the test asks, and then the result says how.
bool explain_wrong_output(sandbox::Cell& cell, const Test& test, const sandbox::Outcome& outcome,
                          TestResult& result) {
  const bool output_differs = test.output && explain_mismatch("The output", test.comparison,
                                                              *test.output, outcome.output, result);
  if (output_differs && !test.input.empty() && ends_lines_of(*test.output, outcome.output))
    result.message =
        "The expected output is there, but other text was printed too, such as a prompt for input.";
  if (output_differs) return true;
  if (test.errors &&
      explain_mismatch("The error output", test.comparison, *test.errors, outcome.errors, result))
    return true;
  for (const auto& [path, expected] : test.output_files) {
    const auto written = cell.read(path, test.limits.output_bytes + 1);
    if (!written) result.message = "It did not write " + path + '.';
    if (!written || explain_mismatch(path, test.comparison, expected, *written, result))
      return true;
  }
  return false;
}

bool explain_failure(sandbox::Cell& cell, const Test& test, const sandbox::Outcome& outcome,
                     TestResult& result) {
  const int wanted = test.exit_code.value_or(0);
  const bool exited_as_asked = outcome.ending == sandbox::Ending::exited &&
                               (outcome.code == wanted || test.step.ignores_exit_code);
  if (!exited_as_asked && explain_abnormal_end(outcome, test.limits, result)) return true;
  if (!outcome.errors.empty()) result.log = log_excerpt(outcome.errors);
  const bool is_wrong = explain_wrong_output(cell, test, outcome, result);
  if (exited_as_asked) return is_wrong;
  const bool is_right =
      !is_wrong && (!test.output.value_or("").empty() || test.errors || !test.output_files.empty());
  result.message =
      fmt::format("{} ended with exit code {}, not {}.",
                  is_right ? "Its output was right, but it" : "It", outcome.code, wanted);
  if (is_right && test.kind == Test::Kind::program && !test.exit_code) result.unsure = true;
  if (!test.output && !outcome.output.empty())
    result.log = log_excerpt(outcome.output + outcome.errors, 2000);
  return true;
}

}  // namespace

TestResult run_and_judge(sandbox::Cell& cell, const Test& test, sandbox::Program program,
                         Room& room) {
  program.input = test.input;
  const sandbox::Limits more = std::exchange(program.limits, test.limits);
  program.limits.start_seconds += more.start_seconds;
  program.limits.memory_bytes += more.memory_bytes;
  TestResult result = blank_result(test);
  const sandbox::Outcome outcome = room.run(cell, std::move(program));
  if (!explain_failure(cell, test, outcome, result)) {
    pass(result);
    keep_printed(test, outcome.output, result);
    if (test.looks_for_text() &&
        test.comparison.finds_only_a_piece(without_colour(*test.output),
                                           without_colour(outcome.output))) {
      result.unsure = true;
      result.message = "The expected text is there only inside a longer word or number.";
      result.expected = excerpt(*test.output);
      result.actual = excerpt(outcome.output);
    }
  } else if (!test.args.empty() || !test.input.empty()) {
    result.input = excerpt((test.args.empty() ? "" : "Arguments: " + join(test.args, " ") + '\n') +
                           test.input);
  }
  return result;
}

void Workbench::reset_for(const Test& test) {
  if (std::exchange(is_used, true)) cell.restore_snapshot();
  for (const auto& [path, file] : test.files) cell.write(path, file);
}

TestResult run_program_test(Workbench& bench, const Test& test) {
  const auto run = [&](const sandbox::Program& program) {
    while (true) {
      bench.reset_for(test);
      // A copy that was handed in must not pass for the program's own work.
      for (const auto& [path, expected] : test.output_files) {
        if (!test.files.contains(path) && !bench.part.files.contains(path)) bench.cell.remove(path);
      }
      TestResult result = run_and_judge(bench.cell, test, program, bench.room);
      if (!bench.room.makes_more_for(result.status)) return result;
    }
  };
  sandbox::Program program = with_arguments(bench.program, test.args);
  TestResult result = run(program);
  constexpr std::size_t most_typed_lines = 40;
  const std::size_t count = bench.may_lose_input ? lines(test.input).size() : 0;
  if (result.status == TestStatus::passed || count < 2) return result;
  if (count > most_typed_lines) {
    result.unsure = true;
    *result.message += " Code like this may lose input that is not typed a line at a time.";
    return result;
  }
  program.words.insert(program.words.begin(), {"python3", "/homeroom/typist.py"});
  program.may_be_warm = false;
  program.limits.start_seconds += 0.1 * static_cast<double>(count);
  const TestResult typed = run(program);
  return typed.status == TestStatus::passed || typed.status == TestStatus::failed ? typed : result;
}

}  // namespace homeroom::grading
