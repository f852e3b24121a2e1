// Runs each kind of test in a cell that already holds the submission.
#pragma once
#include <span>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "grading/intake/submission.hpp"
#include "grading/result.hpp"
#include "grading/runners/room.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::grading {

struct Workbench {
  sandbox::Cell& cell;
  const Part& part;
  std::string entry;
  sandbox::Program program;  // how the submission is run

  // Undoes what earlier tests did to the files, and adds this test's own.
  void reset_for(const Test& test);
  std::vector<std::string> own_tests;
  Room room;
  bool is_used = false;
  bool has_notebooks = false;
  bool is_entry_a_notebook = false;
  bool may_lose_input = false;    // unless that comes a line at a time
  bool tries_itself_out = false;  // a script that may call its functions as it loads
};

// What a runner wrote for one call.
struct CallRecord {
  double cpu_seconds = 0;
  std::string output;
  std::string outcome;  // returned, raised, not_loaded, exited or memory
  std::string shown;    // the value or the error, for a person
  Value value;          // its tokens, or the names of the error's classes
};

struct CallBatch {
  std::vector<CallRecord> records;  // for the first calls, up to where the process stopped
  sandbox::Outcome outcome;
  bool has_loaded = true;  // or else the process stopped in a notebook's own cells
};
// All in one process, with the input and files of the first. The script is loaded as usual, or
// "unfed" with no input, or for its "definitions" alone.
CallBatch run_call_batch(Workbench& bench, std::span<const Test* const> tests,
                         std::string_view manner = "");
std::vector<TestResult> run_call_tests(Workbench& bench, std::span<const Test* const> tests);

TestResult run_program_test(Workbench& bench, const Test& test);
TestResult run_and_judge(sandbox::Cell& cell, const Test& test, sandbox::Program program,
                         Room& room);

// Each adds to the results of a report that has none.
void run_classroom_steps(sandbox::Cell& cell, const Part& part, TestReport& result);
void run_nbgrader_tests(sandbox::Cell& cell, const Part& part, const Submission& submission,
                        TestReport& result);

// One result for each case. `flags` hears of a failure whose cause is unclear.
std::vector<TestResult> run_suite(Workbench& bench, const Test& test, Flags& flags);
// What a suite gives when it cannot run: each case, failed.
std::vector<TestResult> blank_results(const Test& test);
std::vector<double> points_of_cases(const Test& test, const std::vector<std::string>& cases);
// Throws if one is for a case that the suite lacks.
void check_weights(const Test& test);
// The names of the cases that the suite reports and does not skip.
std::vector<std::string> discover_cases(Workbench& bench, const Test& test);

// Fills in the tests and the score. Throws if the autograder gives no usable result.
void run_autograder(sandbox::Cell& cell, const Part& part, const Submission& submission,
                    TestReport& result);
// What an autograder wrote in results.json.
void read_autograder_results(const json::value& results, const sandbox::Outcome& outcome,
                             TestReport& result);
// What the harness said of each call, which the student's code may have written over.
std::vector<CallRecord> read_records(const sandbox::Outcome& outcome, std::size_t most);

}  // namespace homeroom::grading
