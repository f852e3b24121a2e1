// What the tests, and a model, say of one submission. Neither is a grade: gradebook/grade.hpp makes
// that. All their text is valid UTF-8 with no control characters.
#pragma once
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/described.hpp"
#include "base/message.hpp"
#include "grading/flag.hpp"

namespace homeroom::grading {

enum class TestStatus { passed, failed, timeout, memory_limit, output_limit, crashed, skipped };
BOOST_DESCRIBE_ENUM(TestStatus, passed, failed, timeout, memory_limit, output_limit, crashed,
                    skipped)

// When a hidden test of Gradescope's is hidden no more.
enum class Reveal { after_due_date, after_published };
BOOST_DESCRIBE_ENUM(Reveal, after_due_date, after_published)

// Also the result of a rule.
struct TestResult {
  std::string name;
  TestStatus status = TestStatus::failed;
  double points = 0;
  double max_points = 0;
  Omittable<bool> hidden;  // students see its points and nothing else
  Omittable<std::string> message;
  Omittable<std::string> input;
  Omittable<std::string> expected;
  Omittable<std::string> actual;
  Omittable<std::string> log;
  Omittable<Reveal> shown;
  Omittable<bool> unsure;  // the verdict may be wrong, for the reason that the message gives
  // For doubt_fixed_answers, and not stored.
  std::optional<std::string> printed;
};
BOOST_DESCRIBE_STRUCT(TestResult, (),
                      (name, status, points, max_points, hidden, message, input, expected, actual,
                       log, shown, unsure))

// A finding whose quote is on that line of the student's file.
struct Evidence {
  enum class Kind { fault, merit };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, fault, merit)

  std::string file;
  std::int64_t line = 0;
  std::string quote;
  Kind kind = Kind::fault;
  std::string comment;
  Omittable<std::int64_t> page;      // of a PDF, whose lines are then that page's paragraphs
  Omittable<std::int64_t> reusable;  // the number of the staff's comment whose words these are
};
BOOST_DESCRIBE_STRUCT(Evidence, (), (file, line, quote, kind, comment, page, reusable))

// For staff: how far the agents' view fell short.
struct ReviewNotes {
  std::int64_t parts = 1;
  std::int64_t dropped_findings = 0;
  std::vector<std::string> unseen_files;
};
BOOST_DESCRIBE_STRUCT(ReviewNotes, (), (parts, dropped_findings, unseen_files))

// How a submission stood in Canvas when it was pulled.
struct CanvasState {
  std::int64_t attempt = 0;  // the one that was graded
  std::int64_t latest_attempt = 0;
  std::vector<std::int64_t> members;  // who get this grade
  std::optional<double> score;
  Omittable<std::string> commit;
};
BOOST_DESCRIBE_STRUCT(CanvasState, (), (attempt, latest_attempt, members, score, commit))

// Where the results of one of the spec's tests are, so that a later run can use them again.
struct TestKey {
  std::string key;  // a digest of all that the test can see
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t name_size = 0;  // each result's name starts with the test's
};
BOOST_DESCRIBE_STRUCT(TestKey, (), (key, first, count, name_size))

struct TestReport {
  std::optional<double> score;      // for the tests and rules; null if there is a failure
  double max_score = 0;             // the sum of the tests and rules that it lists
  Omittable<bool> is_score_stated;  // by an autograder, whatever its tests add up to
  Omittable<Message> failure;       // through our fault or the spec's
  std::vector<TestResult> tests;
  std::vector<TestResult> rules;
  Flags flags;
  std::vector<std::string> notes;  // for the student too
  Omittable<std::string> output;   // of a failed build or an autograder
  Omittable<bool> withheld;        // students see neither hidden tests' points nor the total
  std::vector<TestKey> keys;
  std::int64_t reused_tests = 0;

  // An autograder that rounds each test's points gives three tests of 3.33 for a total of 10.
  bool adds_up_to(double total) const {
    return std::abs(max_score - total) <=
           0.005 * std::min(static_cast<double>(tests.size()), total);
  }
};
BOOST_DESCRIBE_STRUCT(TestReport, (),
                      (score, max_score, is_score_stated, failure, tests, rules, flags, notes,
                       output, withheld, keys, reused_tests))

struct ProposedScore {
  std::int64_t criterion = 0;  // its place in the run's rubric
  double points = 0;
  std::optional<std::string> reason;
  std::vector<Evidence> evidence;
};
BOOST_DESCRIBE_STRUCT(ProposedScore, (), (criterion, points, reason, evidence))

struct Proposal {
  std::vector<ProposedScore> scores;
  Flags flags;
  Omittable<ReviewNotes> review;
  Omittable<Message> failure;
};
BOOST_DESCRIBE_STRUCT(Proposal, (), (scores, flags, review, failure))

// Points that were split over cases should add up to what they were.
inline double rounded(double points) { return std::round(points * 1e4) / 1e4; }

}  // namespace homeroom::grading
