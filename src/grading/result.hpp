// What grading says of one submission. All its text is valid UTF-8 with no control characters.
#pragma once
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/described.hpp"
#include "base/message.hpp"

namespace homeroom::grading {

enum class TestStatus { passed, failed, timeout, memory_limit, output_limit, crashed, skipped };
BOOST_DESCRIBE_ENUM(TestStatus, passed, failed, timeout, memory_limit, output_limit, crashed,
                    skipped)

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
};
BOOST_DESCRIBE_STRUCT(TestResult, (),
                      (name, status, points, max_points, hidden, message, input, expected, actual,
                       log))

// A finding whose quote is on that line of the student's file.
struct Evidence {
  enum class Kind { fault, merit };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, fault, merit)

  std::string file;
  std::int64_t line = 0;
  std::string quote;
  Kind kind = Kind::fault;
  std::string comment;
};
BOOST_DESCRIBE_STRUCT(Evidence, (), (file, line, quote, kind, comment))

struct CriterionResult {
  std::string name;
  std::optional<double> points;  // null until someone has judged it
  double max_points = 0;
  std::optional<std::string> reason;
  std::vector<Evidence> evidence;
  Omittable<bool> proposed;  // by a model, and not accepted by staff
};
BOOST_DESCRIBE_STRUCT(CriterionResult, (), (name, points, max_points, reason, evidence, proposed))

// For staff: how far the agents' view fell short.
struct ReviewNotes {
  std::int64_t parts = 1;
  std::int64_t dropped_findings = 0;
  std::vector<std::string> unseen_files;
};
BOOST_DESCRIBE_STRUCT(ReviewNotes, (), (parts, dropped_findings, unseen_files))

enum class Status {
  graded,
  needs_review,
  not_graded,  // through our fault or the spec's
};
BOOST_DESCRIBE_ENUM(Status, graded, needs_review, not_graded)

// How a submission stood in Canvas when it was pulled.
struct CanvasState {
  std::int64_t attempt = 0;  // the one that was graded
  std::int64_t latest_attempt = 0;
  std::vector<std::int64_t> members;  // who get this grade
  std::optional<double> score;
  Omittable<std::string> commit;
};
BOOST_DESCRIBE_STRUCT(CanvasState, (), (attempt, latest_attempt, members, score, commit))

struct Adjustment {
  double points = 0;
  std::string reason;
};
BOOST_DESCRIBE_STRUCT(Adjustment, (), (points, reason))

struct SubmissionResult {
  std::string id;
  Omittable<std::string> name;  // as Canvas spells it in a file's name
  Status status = Status::graded;
  std::optional<double> score;
  double max_score = 0;
  Omittable<Message> reason;
  std::optional<Instant> submitted_at;
  std::optional<std::int64_t> seconds_late;
  Omittable<bool> late;
  std::vector<TestResult> tests;
  std::vector<TestResult> rules;
  std::vector<CriterionResult> criteria;
  std::vector<std::string> flags;  // for staff: why a person must look
  std::vector<std::string> notes;  // for the student too
  Omittable<std::string> output;   // of a failed build or an autograder
  Omittable<bool> withheld;        // students see neither hidden tests' points nor the total
  Omittable<ReviewNotes> review;
  Omittable<std::string> work;  // a digest of the files
  Omittable<CanvasState> canvas;
  Omittable<std::vector<std::string>> attachment_ids;  // in Canvas's zip
  // From staff.
  std::int64_t version = 0;
  Omittable<std::string> comment;
  std::vector<Adjustment> adjustments;
};
BOOST_DESCRIBE_STRUCT(SubmissionResult, (),
                      (id, name, status, score, max_score, reason, submitted_at, seconds_late, late,
                       tests, rules, criteria, flags, notes, output, withheld, review, work, canvas,
                       attachment_ids, version, comment, adjustments))

// Points that were split over cases should add up to what they were.
inline double rounded(double points) { return std::round(points * 1e4) / 1e4; }

// To what the same work is out of in Canvas, which keeps hundredths.
inline double scaled(double points, double most, std::optional<double> most_in_canvas) {
  return std::round(100 *
                    (most > 0 && most_in_canvas > 0 ? points / most * *most_in_canvas : points)) /
         100;
}

}  // namespace homeroom::grading
