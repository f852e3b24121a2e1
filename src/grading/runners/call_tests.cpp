// A runner (assets/sandbox/python_runner.py, calls.js, calls.R) reads the prelude, then `before`
// and `call` for each test. For each it loads the submission afresh and writes one record: CPU
// seconds, where the call's output starts and ends, the outcome, its text for a person, then the
// tokens. The runner shares a process with the student's code, so a record is only ever that code's
// answer.
#include <fmt/core.h>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "grading/feedback.hpp"
#include "grading/runners/fixed_answers.hpp"
#include "grading/runners/notebooks.hpp"
#include "grading/runners/runners.hpp"

namespace homeroom::grading {
namespace {

using sandbox::Ending;

constexpr std::size_t most_in_batch = 100;

TestResult result_showing_call(const Test& test) {
  TestResult result = blank_result(test);
  result.input = excerpt(
      fmt::format("{}{}{}", trim(test.before), test.before.empty() ? "" : "\n", trim(test.call)));
  if (!test.input.empty()) *result.input += "\n\nwith the input:\n" + excerpt(test.input);
  return result;
}

bool raised_as_expected(const Test& test, const CallRecord& record) {
  const std::string kind = test.raises->substr(test.raises->rfind('.') + 1);
  // That the function was never written is an error too, but not the one that is meant.
  static const Pattern unknown_in_r{"^Error: (could not find function|object '.*' not found)"};
  const bool is_unwritten =
      unknown_in_r.found_in(record.shown) ||
      (!record.value.empty() && record.value.front() != kind &&
       one_of(record.value.front(), {"NameError", "ReferenceError", "NotImplementedError"}));
  return !is_unwritten && one_of(record.outcome, {"raised", "exited"}) &&
         std::ranges::count(record.value, kind) > 0;
}

TestResult judge(const Test& test, const CallRecord& record, const Room& room) {
  TestResult result = result_showing_call(test);
  const std::string shown = excerpt(record.shown);
  const bool returned = record.outcome == "returned";
  if (record.outcome == "memory" ||
      record.cpu_seconds > test.limits.cpu_seconds + room.widened(test.limits).start_seconds) {
    explain_abnormal_end(
        {.ending = record.outcome == "memory" ? Ending::memory_limit : Ending::cpu_limit},
        test.limits, result);
  } else if (record.outcome == "not_loaded") {
    result.message = "The code failed before the call was made: " + shown;
  } else if (test.raises && !raised_as_expected(test, record)) {
    result.message = fmt::format("It should raise {}, but it {} {}", *test.raises,
                                 returned ? "returned" : "raised", shown);
  } else if (!test.raises && !returned) {
    result.message =
        record.outcome == "exited" ? "It exited early: " + shown : "It raised " + shown;
  } else if (test.expect &&
             !values_match(test.expected_value, record.value, test.comparison.tolerance)) {
    result.expected = excerpt(trim(*test.expect));
    result.actual = shown;
    const bool printed_instead =
        !record.output.empty() && one_of(shown, {"None", "undefined", "NULL"});
    result.message = printed_instead ? "It printed something, but returned nothing."
                                     : "It returned another value.";
    if (!test.comparison.tolerance && differs_by_rounding(test.expected_value, record.value)) {
      result.unsure = true;
      result.message = "It differs by no more than rounding, and the test has no tolerance.";
    } else if (differs_only_in_labels(test.expected_value, record.value,
                                      test.comparison.tolerance)) {
      result.unsure = true;
      result.message = "It returned the right values, with other names.";
    } else if (std::ranges::count(record.value, "own-eq") > 0) {
      result.unsure = true;
      result.message = "It returned another value, of a class that has its own ==.";
    }
  } else if (!test.output || !explain_mismatch("What it printed", test.comparison, *test.output,
                                               record.output, result)) {
    pass(result);
    keep_printed(test, record.output, result);
    static const Pattern refused_call{R"(^TypeError: .* positional arguments? but \d+ \w+ given$)"};
    if (test.raises && refused_call.found_in(shown)) {
      result.unsure = true;
      result.message = "It raised the error only because it takes other arguments: " + shown;
    }
  }
  return result;
}

TestResult judge_unfinished(const Test& test, sandbox::Outcome outcome) {
  TestResult result = result_showing_call(test);
  // Files cannot pass the limit, so Python and Node.js may end with an error of their own instead.
  if (outcome.records.size() > test.limits.output_bytes) outcome.ending = Ending::output_limit;
  if (!explain_abnormal_end(outcome, test.limits, result)) {
    result.message = "It exited early, before the call returned.";
    if (!outcome.errors.empty()) result.log = log_excerpt(outcome.errors);
  }
  return result;
}

bool can_share_a_process(const Test* test) { return test->input.empty() && test->files.empty(); }

}  // namespace

std::vector<CallRecord> read_records(const sandbox::Outcome& outcome, std::size_t most) {
  std::vector<CallRecord> records;
  for (std::string_view rest = outcome.records; records.size() < most;) {
    auto fields = sandbox::take_message(rest);
    if (!fields || fields->size() < 5) break;
    const auto offset = [&](std::size_t index) {
      return std::min(parse_number<std::size_t>((*fields)[index]).value_or(0),
                      outcome.output.size());
    };
    records.push_back(
        {parse_number<double>((*fields)[0]).value_or(0),
         outcome.output.substr(offset(1), std::max(offset(1), offset(2)) - offset(1)),
         (*fields)[3],
         (*fields)[4],
         {std::make_move_iterator(fields->begin() + 5), std::make_move_iterator(fields->end())}});
  }
  return records;
}

CallBatch run_call_batch(Workbench& bench, std::span<const Test* const> tests,
                         std::string_view manner) {
  const Test& first = *tests.front();
  const Language& language = *bench.part.language;
  sandbox::Program program{.input = first.input, .limits = first.limits, .steps = tests.size()};
  program.words = split(language.calls, " ");
  program.may_be_warm = one_of(program.words[0], {"python3", "Rscript"});
  program.words.push_back(bench.entry);
  if (!manner.empty()) program.words.emplace_back(manner);
  if (bench.has_notebooks) program.limits = with_room_for_notebook(program.limits, bench.part);
  if (bench.is_entry_a_notebook) {
    program.words.emplace_back("notebook");
    ++program.steps;
  }
  std::vector<std::string_view> fields{bench.part.prelude};
  for (const Test* test : tests)
    fields.insert(fields.end(), {test->before, trim(trim(test->call), ";")});
  sandbox::append_message(program.calls, fields);

  bench.reset_for(first);
  sandbox::Outcome outcome = bench.room.run(bench.cell, std::move(program));
  CallBatch batch{read_records(outcome, tests.size() + (bench.is_entry_a_notebook ? 1 : 0)),
                  std::move(outcome)};
  batch.has_loaded = !bench.is_entry_a_notebook || !batch.records.empty();
  if (bench.is_entry_a_notebook && batch.has_loaded) batch.records.erase(batch.records.begin());
  return batch;
}

namespace {

std::vector<TestResult> run_in_batches(Workbench& bench, std::span<const Test* const> tests,
                                       std::string_view manner) {
  std::vector<TestResult> results;
  std::size_t most = most_in_batch;
  while (results.size() < tests.size()) {
    const auto rest = tests.subspan(results.size());
    const std::size_t sharing = std::ranges::find_if_not(rest, can_share_a_process) - rest.begin();
    const auto batch = rest.first(std::clamp<std::size_t>(sharing, 1, most));
    auto [records, outcome, has_loaded] = run_call_batch(bench, batch, manner);
    if (!has_loaded) {
      if (bench.room.makes_more_for(judge_unfinished(*batch.front(), outcome).status)) continue;
      for (const Test* test : batch) results.push_back(judge_unfinished(*test, outcome));
      continue;
    }

    // One call may have seen the files that another wrote.
    if (batch.size() > 1 && bench.cell.has_changed()) {
      most = 1;
      continue;
    }
    // Memory and output are counted for the whole process, so only a call that ran alone is blamed.
    if (outcome.ending == Ending::memory_limit || outcome.ending == Ending::output_limit) {
      records.clear();
      if (std::exchange(most, 1) > 1 && batch.size() > 1) continue;
    }
    const auto first = std::ssize(results);
    for (std::size_t index = 0; index < records.size(); ++index)
      results.push_back(judge(*batch[index], records[index], bench.room));
    const bool timed_out =
        outcome.ending == Ending::cpu_limit || outcome.ending == Ending::wall_limit;
    // After any other stop, a call that was not the first gets a fresh process before it is blamed.
    // So does one that may have loaded a library, since the time for that comes at the start.
    if (records.size() < batch.size() &&
        (records.empty() || (timed_out && !bench.room.is_widened()))) {
      if (!records.empty()) outcome.output.clear();
      results.push_back(judge_unfinished(*batch[records.size()], std::move(outcome)));
    }
    results.erase(std::find_if(results.begin() + first, results.end(),
                               [&](const TestResult& each) {
                                 return bench.room.makes_more_for(each.status);
                               }),
                  results.end());
  }
  return results;
}

}  // namespace

std::vector<TestResult> run_call_tests(Workbench& bench, std::span<const Test* const> tests) {
  std::vector<TestResult> results = run_in_batches(bench, tests, "");
  // The results of those that may have failed only for how the script was loaded, and now pass.
  const auto passing_when = [&](std::string_view manner, auto is_suspect) {
    std::vector<const Test*> suspects;
    std::vector<TestResult*> verdicts;
    for (std::size_t index = 0; index < tests.size(); ++index) {
      TestResult& result = results[index];
      if (result.status == TestStatus::passed || result.unsure ||
          !is_suspect(*tests[index], result))
        continue;
      suspects.push_back(tests[index]);
      verdicts.push_back(&result);
    }
    std::vector<std::pair<TestResult*, TestResult>> passing;
    for (auto verdict = verdicts.begin();
         TestResult & again : run_in_batches(bench, suspects, manner)) {
      if (again.status == TestStatus::passed) passing.emplace_back(*verdict, std::move(again));
      ++verdict;
    }
    return passing;
  };
  const bool is_python = bench.part.language->name == "python";
  // A script that runs itself may have taken the input that was meant for the call.
  const auto may_be_starved = [&](const Test& test, const TestResult&) {
    return is_python && !bench.has_notebooks && !test.input.empty();
  };
  for (auto& [result, again] : passing_when("unfed", may_be_starved)) *result = std::move(again);
  // Python's definitions pass over any line that fails, which would excuse every crash.
  const auto may_be_spoiled = [&](const Test&, const TestResult& result) {
    return bench.tries_itself_out && result.status == TestStatus::failed &&
           (!is_python || result.expected);
  };
  for (auto& [result, again] : passing_when("definitions", may_be_spoiled)) {
    result->unsure = true;
    *result->message += " It passes without the lines in which the script calls its own code.";
  }
  return results;
}

}  // namespace homeroom::grading
