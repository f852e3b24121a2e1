#include "grading/grader.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "grading/commands.hpp"
#include "grading/doubts.hpp"
#include "grading/early_exit.hpp"
#include "grading/feedback.hpp"
#include "grading/preloads.hpp"
#include "grading/reaching.hpp"
#include "grading/reuse.hpp"
#include "grading/runners/fixed_answers.hpp"
#include "grading/runners/habits.hpp"
#include "grading/runners/notebooks.hpp"
#include "grading/runners/rules.hpp"
#include "grading/set_aside.hpp"
#include "grading/toolchain.hpp"

namespace homeroom::grading {
namespace {

using Kind = Test::Kind;

void write_files(sandbox::Cell& cell, const Part& part, const Submission& submission) {
  for (const auto& [path, file] : part.fallback_files) cell.write(path, file);
  for (const auto& [path, file] : submission.files) {
    if (part.files.contains(path)) continue;
    const std::optional<File> changed = submission.notebooks.contains(path)
                                            ? script_for_cells(submission.notebooks.at(path), part)
                                            : with_main_set_aside(part, path, file);
    // A script that was uploaded has lost its mode.
    const bool is_script =
        part.fallback_files.contains(path) && part.fallback_files.at(path).executable;
    cell.write(path, changed ? *changed : is_script ? File{file.bytes, true} : file);
  }
  for (const auto& [path, file] : part.files) cell.write(path, file);
  if (part.language != nullptr && part.language->calls.empty())
    cell.write("/tmp/.prelude", {part.prelude});
  cell.link_prepared_files();
  for (const auto& [place, target] : submission.links) cell.link(place, target);
}

std::vector<TestResult> judge_rules_beside_autograder(const Part& part,
                                                      const Submission& handed_in) {
  if (part.rules.empty()) return {};
  // Gradescope keeps the staff's files in another folder, where they replace nothing.
  const Part own{.name = part.name,
                 .language = part.language_of_rules,
                 .files = part.has(Kind::autograder) ? Files{} : part.files,
                 .rules = part.rules,
                 .siblings = part.siblings};
  return judge_rules(own, arrange(handed_in, own));
}

void skip_all(const Part& part, const std::string& message, TestReport& result) {
  for (const Test& test : part.tests) {
    for (TestResult& skipped : blank_results(test)) {
      skipped.status = TestStatus::skipped;
      skipped.message = message;
      result.tests.push_back(std::move(skipped));
    }
  }
}

using Results = std::map<const Test*, std::vector<TestResult>>;

// Visible tests run first, so that nothing of a hidden one can be kept and echoed into them.
void run_other_tests(Workbench& bench, Results& results, TestReport& report) {
  for (const bool hidden : {false, true}) {
    const auto those = [&](Kind kind) {
      std::vector<const Test*> tests;
      for (const Test& test : bench.part.tests) {
        if (test.kind == kind && test.hidden == hidden && !results.contains(&test))
          tests.push_back(&test);
      }
      return tests;
    };
    const auto keep = [&](const Test* test, std::vector<TestResult> own) {
      const std::string failed = bench.has_notebooks ? failed_cells(bench.cell) : "";
      for (TestResult& each : own) {
        if (!failed.empty() && each.status != TestStatus::passed)
          each.log = std::string{trim(each.log.value_or("") + '\n' + failed)};
      }
      if (!hidden && report.notes.empty()) report.notes = split(failed, "\n");
      results[test] = std::move(own);
    };
    const auto calls = those(Kind::call);
    auto call_results = run_call_tests(bench, calls);
    for (std::size_t index = 0; index < calls.size(); ++index)
      keep(calls[index], {std::move(call_results[index])});
    for (const Test* test : those(Kind::program)) keep(test, {run_program_test(bench, *test)});
    for (const Test* test : those(Kind::suite)) keep(test, run_suite(bench, *test, report.flags));
  }
  std::vector<Verdict> ran;
  for (auto& [test, own] : results) {
    if (test->kind != Kind::suite) ran.push_back({test, own.data()});
  }
  doubt_fixed_answers(ran);
}

}  // namespace

sandbox::System Grader::system_for(const Part& part) const {
  sandbox::System system = host_.system_for(part);
  if (part.compiler_cache) system.shared = part.compiler_cache->folder();
  return system;
}

sandbox::Sandbox& Grader::sandbox_for(const Part& part, const std::vector<std::string>& preloaded) {
  const std::string key = part.name + '\n' + join(preloaded, " ");
  if (!preloaded.empty()) {
    std::erase(warm_keys_, key);
    warm_keys_.push_back(key);
    // Each may hold a hundred megabytes.
    if (warm_keys_.size() > spec_.parts.size() + 2) {
      sandboxes_.erase(warm_keys_.front());
      warm_keys_.erase(warm_keys_.begin());
    }
  }
  auto& sandbox = sandboxes_[key];
  if (!sandbox) {
    sandbox::System system = system_for(part);
    system.preloaded = preloaded;
    sandbox = std::make_unique<sandbox::Sandbox>(sandbox::Options{
        .system = std::move(system),
        .disk_mb = host_.is_downloading ? std::max<std::size_t>(part.disk_mb, 4096) : part.disk_mb,
        .own_network = part.language == nullptr || part.has(Kind::suite),
        .writable_autograder_folder = part.has(Kind::autograder)});
  }
  return *sandbox;
}

std::optional<std::string> set_up(Workbench& bench, const Submission& submission,
                                  QuickBuilder* quick) {
  const auto fill = [&](sandbox::Cell& cell) { write_files(cell, bench.part, submission); };
  fill(bench.cell);
  std::optional<std::string> complaint;
  for (const sandbox::Program& build : build_attempts(bench.part, submission)) {
    const auto quicker =
        quick != nullptr ? quick->build(bench.cell, build, submission, fill) : std::nullopt;
    const sandbox::Outcome outcome = quicker ? *quicker : bench.cell.run(build);
    quick = nullptr;  // a later attempt may find what this one left
    if (outcome.succeeded()) {
      complaint.reset();
      break;
    }
    TestResult stopped;
    const bool hit_limit = explain_abnormal_end(outcome, build.limits, stopped);
    if (!complaint)
      complaint = log_excerpt(outcome.output + outcome.errors, 4000) + stopped.message.value_or("");
    if (hit_limit) break;
  }
  bench.own_tests = submission.own_tests;
  bench.has_notebooks = !submission.notebooks.empty();
  bench.is_entry_a_notebook = submission.notebooks.contains(submission.entry);
  bench.may_lose_input = bench.part.has(Kind::program) && may_lose_input(submission);
  bench.tries_itself_out = bench.part.has(Kind::call) && !bench.has_notebooks &&
                           calls_at_top_level(submission, *bench.part.language);
  // In a program test its cells are the program, so only the start of IPython is not charged.
  if (bench.has_notebooks)
    bench.program.limits = {.memory_bytes = 128 * limits::megabyte, .start_seconds = 3};
  if (!complaint) bench.cell.take_snapshot();
  return complaint;
}

LibraryCost Grader::cost_of_libraries(const Part& part, const Submission& submission) {
  const auto statements = library_statements(part, submission);
  if (statements.empty()) return {};
  const std::string key = part.name + '\n' + join(statements, "\n");
  if (!library_costs_.contains(key)) {
    // The part's own sandbox is busy with the submission.
    sandbox::Sandbox spare{{.system = host_.system_for(part)}};
    library_costs_[key] = measure_libraries(spare, part, statements);
  }
  return library_costs_[key];
}

void Grader::in_cell(const Part& part, const std::function<void(sandbox::Cell&)>& work,
                     const std::vector<std::string>& preloaded) {
  sandbox::Cell cell{sandbox_for(part, preloaded)};
  work(cell);
  if (host_.is_downloading)
    cell.run({.words = {"/homeroom/keep_wheels.sh"},
              .limits = {1200, 1200, build_limits.memory_bytes, 4096 * limits::megabyte, 256}});
}

void Grader::require_ipython(const Part& part) {
  if (part.language->name != "python" || parts_with_ipython_.contains(part.name)) return;
  if (const auto missing = inspect_toolchain(sandbox_for(part), {"python3 -m IPython"}).missing)
    throw Error{Code::unavailable, {"The work is a notebook. " + *missing, ""}};
  parts_with_ipython_.insert(part.name);
}

void Grader::test_program(const Part& part, const Submission& submission, const TestReport& earlier,
                          TestReport& result) {
  const std::vector<std::string> keys = keys_for(part, submission);
  Results results;
  std::int64_t reused = 0;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    // What is said of a notebook's cells comes from running them.
    auto kept = submission.notebooks.empty()
                    ? reused_results(earlier, keys[index], part.tests[index])
                    : std::vector<TestResult>{};
    reused += std::ssize(kept);
    if (!kept.empty()) results[&part.tests[index]] = std::move(kept);
  }
  TestReport ran;
  if (!submission.notebooks.empty()) require_ipython(part);
  if (results.size() < part.tests.size()) {
    const sandbox::System system = system_for(part);
    QuickBuilder& quick = builders_.try_emplace(part.name, part, system).first->second;
    in_cell(
        part,
        [&](sandbox::Cell& cell) {
          Workbench bench{cell, part, submission.entry, run_program(part, submission)};
          bench.room.cost_of_libraries = [&] { return cost_of_libraries(part, submission); };
          const auto complaint = set_up(bench, submission, &quick);
          complaint ? void(ran.output = *complaint) : run_other_tests(bench, results, ran);
        },
        system.base || host_.is_downloading ? std::vector<std::string>{}
                                            : preloads_for(part, submission));
  }
  if (ran.output) {
    result.output = result.output.value_or("") + *ran.output;
    return skip_all(part, "The build failed.", result);
  }
  result.reused_tests += reused;
  add_flags(result.flags, ran.flags);
  add_once(result.notes, ran.notes);
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const Test& test = part.tests[index];
    // A flag is not kept with a test's results, so a suite that raised one runs again.
    if (test.kind != Kind::suite || ran.flags.empty())
      result.keys.push_back({keys[index], std::ssize(result.tests), std::ssize(results[&test]),
                             std::ssize(part.prefix() + test.name)});
    std::ranges::move(results[&test], std::back_inserter(result.tests));
  }
}

void Grader::run_imported(const Part& part, const Submission& submission, TestReport& result) {
  const auto run = [&](const Submission& work) {
    TestReport report;
    in_cell(part, [&](sandbox::Cell& cell) {
      if (part.has(Kind::autograder)) return run_autograder(cell, part, work, report);
      write_files(cell, part, work);
      part.has(Kind::cell) ? run_nbgrader_tests(cell, part, work, report)
                           : run_classroom_steps(cell, part, report);
    });
    return report;
  };
  TestReport own = run(submission);
  if (std::ranges::count(own.tests, TestStatus::passed, &TestResult::status) > 0) {
    if (const auto copy = with_exits_failing(part, submission))
      doubt_early_exits(part, run(*copy), own);
  }
  // Until all is added up, the score is what an autograder states beyond its tests.
  if (own.score) result.score = result.score.value_or(0) + *own.score;
  for (TestResult& test : own.tests) {
    if (own.score) *result.score -= test.points;
    result.tests.push_back(std::move(test));
  }
  if (own.is_score_stated) result.is_score_stated = true;
  if (own.withheld) result.withheld = true;
  if (own.output) result.output = result.output.value_or("") + *own.output;
  add_flags(result.flags, own.flags);
  add_once(result.notes, own.notes);
}

void Grader::run_tests(const Part& part, const Submission& submission, const TestReport& earlier,
                       TestReport& result) {
  if (part.language == nullptr) {
    if (part.is_imported()) run_imported(part, submission, result);
  } else if (submission.entry.empty()) {
    skip_all(part, "There was no file to test.", result);
  } else if (!part.tests.empty()) {
    test_program(part, submission, earlier, result);
  }
}

Flags Grader::flags_of_work_set_aside(const Part& part, const Submission& handed_in,
                                      const Submission& submission,
                                      std::span<const TestResult> tests) {
  if (std::ranges::count(tests, TestStatus::passed, &TestResult::status) == std::ssize(tests))
    return {};
  if (const auto variant = variant_with_files_set_aside(part, submission)) {
    // The builder that this one has is made for the staff's files.
    TestReport other;
    try {
      Grader{spec_, host_}.run_tests(variant->part, arrange(handed_in, variant->part), {}, other);
    } catch (const Error& error) {
      // The student's copy may stop a suite from reporting at all.
      if (error.code() != Code::invalid_input) throw;
    }
    // A suite that could not start has one result for all its cases.
    const bool are_alike = other.tests.size() == tests.size();
    for (std::size_t index = 0; index < other.tests.size(); ++index) {
      if (other.tests[index].status == TestStatus::passed &&
          (!are_alike || tests[index].status != TestStatus::passed))
        return {variant->flag};
    }
  }
  const auto flag = flag_of_second_version(part, submission);
  return flag ? Flags{*flag} : Flags{};
}

void Grader::grade_part(const Part& part, const Submission& handed_in, const TestReport& earlier,
                        TestReport& result) {
  const Submission submission = arrange(handed_in, part);
  add_once(result.notes, submission.notes);
  add_flags(result.flags, submission.flags);
  const std::size_t first_test = result.tests.size();

  const std::string prefix = part.prefix();

  if (!part.is_statement()) add_flags(result.flags, flags_of_reaching(part, submission));
  run_tests(part, submission, earlier, result);

  const auto tests = std::span{result.tests}.subspan(first_test);
  add_flags(result.flags, flags_of_work_set_aside(part, handed_in, submission, tests));
  for (TestResult& test : tests) test.name.insert(0, prefix);
  for (TestResult& rule : part.language != nullptr
                              ? judge_rules(part, submission)
                              : judge_rules_beside_autograder(part, handed_in)) {
    rule.name.insert(0, prefix);
    result.rules.push_back(std::move(rule));
  }
}

TestReport Grader::grade(const Submission& submission, const TestReport& earlier) {
  TestReport result;
  for (const Part& part : spec_.parts) grade_part(part, submission, earlier, result);
  add_flags(result.flags, doubts_about(result, submission, spec_));

  result.tests.shrink_to_fit();  // the whole class's are kept

  double earned = 0;
  double possible = 0;
  for (auto* list : {&result.tests, &result.rules}) {
    for (TestResult& each : *list) {
      earned += std::exchange(each.points, rounded(each.points));
      possible += std::exchange(each.max_points, rounded(each.max_points));
    }
  }

  result.score = rounded(result.score.value_or(0) + earned);
  result.max_score = rounded(possible);
  return result;
}

}  // namespace homeroom::grading
