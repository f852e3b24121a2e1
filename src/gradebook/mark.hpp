// One decision that staff made about a student's work.
//
// Marks are a log that is only added to. Each belongs to the bytes that it was made for, so a
// regrade keeps it and a new attempt does not.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/described.hpp"

namespace homeroom::gradebook {

struct Mark {
  enum class Kind {
    criterion,  // points for one, or only a comment on it
    comment,    // on the whole
    accept,     // the result as it stood, with its flags
    zero,       // accepts that the tests gave nothing
    adjust,     // points added to the total
    total,      // the total itself
    remove,     // takes back an adjustment
    reuse,      // follows copies of the marks of other bytes
  };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, criterion, comment, accept, zero, adjust, total, remove, reuse)

  Kind kind{};
  std::optional<std::string> criterion;
  std::optional<double> points;
  std::optional<std::string> comment;
  Omittable<std::int64_t> replaces;  // the number of the adjustment that this edits or removes
  bool is_models = false;            // a proposal that was accepted as it stood

  // What its author saw.
  Omittable<std::string> criterion_id;  // in Canvas's rubric
  Omittable<double> max_points;         // of the criterion, or for an adjustment of the whole
  Omittable<double> tested;             // the score of the tests, if they had one
  std::vector<std::string> flags;
  std::vector<std::string> flag_keys;

  std::int64_t version = 0;  // its place in the student's log, from 1
  std::string author;
  Instant changed_at;
  std::string run_id;
  std::string work;

  // Looked up, and not kept with it.
  std::optional<std::string> contents;
  std::int64_t run_number = 0;

  bool is_adjustment() const { return kind == Kind::adjust || kind == Kind::total; }
};
BOOST_DESCRIBE_STRUCT(Mark, (),
                      (kind, criterion, points, comment, replaces, is_models, criterion_id,
                       max_points, tested, flags, flag_keys, version, author, changed_at, run_id,
                       work))

using Marks = std::vector<Mark>;

}  // namespace homeroom::gradebook
