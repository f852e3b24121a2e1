// Decides whether an output or a value is the one expected.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace homeroom::grading {

enum class Compare { exact, trimmed, tokens, contains, regex };

struct Comparison {
  Compare mode = Compare::trimmed;
  std::optional<double> tolerance;  // absolute
  bool trims_ends = false;          // of the whole text, as GitHub Classroom does
  bool means_a_piece = false;       // the solution's own output raises the doubts of `contains`

  bool accepts(std::string_view expected, std::string_view actual) const;
  // Whether `contains` finds it only inside a longer word or number, as 4 is in 164.
  bool finds_only_a_piece(std::string_view expected, std::string_view actual) const;
  // Whether only the last digits of an unrounded number keep it from being accepted.
  bool misses_by_rounding(std::string_view expected, std::string_view actual) const;
  // Why `expected` cannot be used, if it is a pattern that is not valid.
  std::optional<std::string> fault_in(std::string_view expected) const;
};

bool differs_only_in_whitespace(std::string_view expected, std::string_view actual);

// A value as the tokens that a language's runner writes for it. Numbers start "n:", and "?" stands
// for an object that equals nothing.
using Value = std::vector<std::string>;
bool values_match(const Value& expected, const Value& actual, std::optional<double> tolerance);

// R's names of elements and rows, whose tokens start "label:".
bool differs_only_in_labels(Value expected, Value actual, std::optional<double> tolerance);
bool differs_by_rounding(const Value& expected, const Value& actual);

}  // namespace homeroom::grading
