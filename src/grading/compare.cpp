#include "grading/compare.hpp"

#include <fmt/format.h>

// For the staff's patterns with look-aheads or back-references, which RE2 lacks.
#include <boost/regex.hpp>
#include <cmath>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::grading {
namespace {

constexpr std::string_view spaces = " \t\r\n\f\v";

std::string_view without_final(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return without_final(line, spaces);
}

std::string_view take_token(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  const std::string_view token = text.substr(0, text.find_first_of(spaces));
  text.remove_prefix(token.size());
  return token;
}

std::optional<double> as_number(std::string_view text) {
  return parse_number<double>(text.starts_with('+') ? text.substr(1) : text);
}

bool is_close(std::string_view expected, std::string_view actual, std::optional<double> tolerance) {
  if (expected == actual || !tolerance) return expected == actual;
  // A double cannot tell long integers apart.
  static const Pattern long_integer{R"(-?[1-9]\d{15,})"};
  if (*tolerance < 1 && expected.size() > 15 && long_integer.matches(expected) &&
      long_integer.matches(actual))
    return false;
  const auto first = as_number(expected);
  const auto second = as_number(actual);
  // The margin keeps 0.4 within 0.1 of 0.3, which rounding alone would put outside.
  return first && second &&
         (*first == *second || std::abs(*first - *second) <= *tolerance * (1 + 1e-9));
}

// A number may stand among punctuation, as in "(1.5," or "x=2.25". A date or a version is none.
bool is_same_token(std::string_view expected, std::string_view actual,
                   std::optional<double> tolerance) {
  static const Pattern piece{
      R"(\d+(?:\.\d+){2,}|\d+(?:[-:/]\d+)+|[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|[A-Za-z_]\w*(?:\.\d+)*|(?s:.))"};
  constexpr int most_pieces = 10'000;
  return is_close(expected, actual, tolerance) ||
         (tolerance && std::max(expected.size(), actual.size()) < most_pieces &&
          std::ranges::equal(
              piece.occurrences(expected, most_pieces), piece.occurrences(actual, most_pieces),
              [&](auto wanted, auto found) { return is_close(wanted, found, tolerance); }));
}

bool tokens_match(std::string_view expected, std::string_view actual,
                  std::optional<double> tolerance) {
  while (!expected.empty() || !actual.empty()) {
    if (!is_same_token(take_token(expected), take_token(actual), tolerance)) return false;
  }
  return true;
}

bool lines_match(std::string_view expected, std::string_view actual,
                 std::optional<double> tolerance) {
  while (!expected.empty() || !actual.empty()) {
    const auto wanted = take_line(expected);
    const auto found = take_line(actual);
    if (tolerance ? !tokens_match(wanted, found, tolerance) : wanted != found) return false;
  }
  return true;
}

// A fraction is written as its nearest double, then exactly.
std::string_view nearest(std::string_view token) { return token.substr(2, token.find('/') - 2); }

boost::regex compile(std::string_view pattern) {
  return {pattern.begin(), pattern.end(),
          boost::regex::perl | boost::regex::no_mod_m | boost::regex::no_mod_s};
}

}  // namespace

bool Comparison::accepts(std::string_view expected, std::string_view actual) const {
  if (mode == Compare::trimmed) return lines_match(expected, actual, tolerance);
  if (mode == Compare::tokens) return tokens_match(expected, actual, tolerance);
  if (mode == Compare::exact && !trims_ends) return expected == actual;

  const std::string whole_expected = replace_all(expected, "\r\n", "\n");
  const std::string whole_actual = replace_all(actual, "\r\n", "\n");
  const std::string_view wanted = trims_ends ? trim(whole_expected) : whole_expected;
  const std::string_view found = trims_ends ? trim(whole_actual) : whole_actual;
  if (mode == Compare::exact) return wanted == found;
  if (mode == Compare::contains) return found.contains(wanted);
  // As in Python, $ also matches before a final newline.
  const auto linear = Pattern::if_valid(expected);
  const auto search = [&](std::string_view text) {
    return linear ? linear->found_in(text)
                  : boost::regex_search(text.begin(), text.end(), compile(expected));
  };
  return search(found) || (found.ends_with('\n') && search(found.substr(0, found.size() - 1)));
}

bool Comparison::finds_only_a_piece(std::string_view expected, std::string_view actual) const {
  if (mode != Compare::contains || means_a_piece) return false;
  const std::string wanted = replace_all(trims_ends ? trim(expected) : expected, "\r\n", "\n");
  // A capital may follow a prompt with no space, and some scripts have no spaces at all.
  static const std::pair<Pattern, std::string_view> starts[]{
      {Pattern{R"(^\p{Ll})"}, R"((^|[^\p{Ll}\p{Lu}]))"},
      {Pattern{R"(^\p{Lu})"}, R"((^|\P{Lu}))"},
      {Pattern{R"(^\d)"}, R"((^|[^-./\d]|(^|\D)[./]|[-\w]-)0*)"},
      {Pattern{R"(^\d{3}(\D|$))"}, R"((^|[^-.,/\d]|(^|\D)[.,/]|\d{4},|[-\w]-)0*)"}};
  std::string_view before;
  for (const auto& [start, allowed] : starts) {
    if (start.found_in(wanted)) before = allowed;
  }
  // More letters or decimals may follow, as in a plural or a value that is not rounded.
  static const Pattern ends_whole_number{R"((^|[^.\d])\d+$)"};
  static const Pattern ends_decimal{R"(\.\d+$)"};
  const std::string_view after =
      ends_whole_number.found_in(wanted)
          ? R"(($|[^.,/e\d]|(/|\.0*)($|\D)|,\d{0,2}($|\D)|,\d{4}|e($|[^-+\d])))"
      : ends_decimal.found_in(wanted) ? R"(\d*($|[^e\d]|e($|[^-+\d])))"
                                      : "";
  if (before.empty() && after.empty()) return false;
  const auto whole = Pattern::if_valid(
      fmt::format(R"({}\Q{}\E{})", before, replace_all(wanted, "\\E", R"(\E\\E\Q)"), after));
  return whole && is_text(actual) && !whole->found_in(replace_all(actual, "\r\n", "\n"));
}

std::optional<std::string> Comparison::fault_in(std::string_view expected) const {
  try {
    if (mode == Compare::regex) compile(expected);
    return std::nullopt;
  } catch (const boost::regex_error& error) {
    return std::string{"the pattern is not valid: "} + error.what();
  }
}

bool differs_only_in_whitespace(std::string_view expected, std::string_view actual) {
  const auto without_spaces = [](std::string_view text) {
    std::string kept{text};
    std::erase_if(kept, [](char byte) { return spaces.contains(byte); });
    return kept;
  };
  return without_spaces(expected) == without_spaces(actual);
}

bool values_match(const Value& expected, const Value& actual, std::optional<double> tolerance) {
  return std::ranges::equal(expected, actual, [&](std::string_view wanted, std::string_view found) {
    if (!wanted.starts_with("n:") || !found.starts_with("n:"))
      return wanted == found && wanted != "?";
    return wanted == found || (tolerance && is_close(nearest(wanted), nearest(found), tolerance));
  });
}

bool Comparison::misses_by_rounding(std::string_view expected, std::string_view actual) const {
  static const Pattern unrounded{R"(\.\d{10})"};
  return !tolerance && (mode == Compare::trimmed || mode == Compare::tokens) &&
         Comparison{mode, 1e-9}.accepts(expected, actual) &&
         (unrounded.found_in(expected) || unrounded.found_in(actual));
}

bool differs_only_in_labels(Value expected, Value actual, std::optional<double> tolerance) {
  for (Value* value : {&expected, &actual})
    std::erase_if(*value, [](const std::string& token) { return token.starts_with("label:"); });
  return values_match(expected, actual, tolerance);
}

bool differs_by_rounding(const Value& expected, const Value& actual) {
  double largest = 0;
  for (const std::string_view token : expected) {
    if (token.starts_with("n:"))
      largest = std::max(largest, std::abs(parse_number<double>(nearest(token)).value_or(0)));
  }
  // A whole number that is one out is wrong, however large.
  return values_match(expected, actual, std::min(largest > 0 ? largest * 1e-12 : 1e-12, 1e-3));
}

}  // namespace homeroom::grading
