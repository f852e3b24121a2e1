#include "base/pattern.hpp"

#include <re2/re2.h>

#include <stdexcept>

namespace homeroom {

Pattern::Pattern(std::string_view expression)
    : compiled_{std::make_shared<RE2>(std::string{expression}, RE2::Quiet)} {
  if (!compiled_->ok()) throw std::logic_error{compiled_->error()};
}

std::optional<Pattern> Pattern::if_valid(std::string_view expression) {
  if (!RE2{std::string{expression}, RE2::Quiet}.ok()) return std::nullopt;
  return Pattern{expression};
}

bool Pattern::matches(std::string_view whole_text) const {
  return RE2::FullMatch(whole_text, *compiled_);
}

bool Pattern::found_in(std::string_view text) const { return RE2::PartialMatch(text, *compiled_); }

std::optional<Pattern::Match> Pattern::find(std::string_view text, std::size_t from) const {
  return find(text, from, compiled_->NumberOfCapturingGroups());
}

std::optional<Pattern::Match> Pattern::find(std::string_view text, std::size_t from,
                                            int groups) const {
  std::vector<re2::StringPiece> pieces(groups + 1);
  if (from > text.size() ||
      !compiled_->Match(text, from, text.size(), RE2::UNANCHORED, pieces.data(), groups + 1)) {
    return std::nullopt;
  }
  Match match;
  for (const auto& piece : pieces) match.emplace_back(piece.data(), piece.size());
  return match;
}

std::vector<Pattern::Match> Pattern::find_all(std::string_view text, std::size_t most) const {
  return find_all(text, most, compiled_->NumberOfCapturingGroups());
}

std::vector<std::string_view> Pattern::occurrences(std::string_view text, std::size_t most) const {
  std::vector<std::string_view> found;
  for (const Match& match : find_all(text, most, 0)) found.push_back(match[0]);
  return found;
}

std::vector<Pattern::Match> Pattern::find_all(std::string_view text, std::size_t most,
                                              int groups) const {
  std::vector<Match> found;
  for (std::size_t from = 0; found.size() < most;) {
    auto match = find(text, from, groups);
    if (!match) break;
    from = end_in(text, match->front()) + (match->front().empty() ? 1 : 0);
    found.push_back(std::move(*match));
  }
  return found;
}

std::string Pattern::replace(std::string_view text,
                             const std::function<std::string(const Match&)>& replacement) const {
  std::string result;
  std::size_t copied = 0;
  for (const Match& match : find_all(text)) {
    result.append(text.substr(copied, start_in(text, match[0]) - copied));
    result.append(replacement(match));
    copied = end_in(text, match[0]);
  }
  return result.append(text.substr(copied));
}

}  // namespace homeroom
