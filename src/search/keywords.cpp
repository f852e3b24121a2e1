#include "search/keywords.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/assets.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::search {
namespace {

constexpr std::size_t most_terms = 60;
constexpr char word_break[] = "\x1f";  // stored text has no control characters of its own

// Kana, Thai and Lao, Khmer; and Hangul, which joins its particles to words.
bool is_unspaced(char32_t code) {
  return is_ideograph(code) || (code >= 0x3041 && code <= 0x30FF) ||
         (code >= 0xE01 && code <= 0xEFF) || (code >= 0x1780 && code <= 0x17D3) ||
         (code >= 0xAC00 && code <= 0xD7A3);
}

// FTS5 drops the signs in A*, C++ and C#, so a letter for private use is put in to stand for each.
constexpr char32_t first_sign = 0x10FFF0;
constexpr std::pair<char, const char*> signs[]{
    {'*', "\U0010FFF0"}, {'+', "\U0010FFF1"}, {'#', "\U0010FFF2"}};

std::string with_signs(std::string_view text) {
  static const Pattern name{R"(\b(IDA|RRT|[A-Za-z])(\+\+|[*#](?:[^\w*]|$)))"};
  if (text.find_first_of("*+#") == std::string_view::npos) return std::string{text};
  return name.replace(text, [](const Pattern::Match& match) {
    const auto* sign =
        std::ranges::find(signs, match[2].front(), [](const auto& each) { return each.first; });
    return fmt::format("{}{}{}", match[1], sign->second, match[2]);
  });
}

// With each unspaced character alone, and with the one before it as a phrase.
std::vector<std::string> terms_in(std::string_view text) {
  std::vector<std::string> terms(1);
  std::string previous;
  for_each_character(text, [&](Character character) {
    if (is_unspaced(character.code)) {
      if (!previous.empty()) terms.push_back(previous.append(" ").append(character.bytes));
      previous = character.bytes;
      terms.insert(terms.end(), {previous, ""});
      return;
    }
    previous.clear();
    if (is_letter_or_digit(character.code) || is_mark(character.code) ||
        character.code >= first_sign) {
      terms.back() += ascii_lower(character.bytes);
    } else if (!terms.back().empty()) {
      terms.emplace_back();
    }
  });
  std::erase(terms, "");
  return terms;
}

}  // namespace

std::string match_expression(std::string_view query) {
  static const auto common = [] {
    const auto words = split(asset("search/common_words.txt"), " \n");
    return std::set<std::string>{words.begin(), words.end()};
  }();
  std::vector<std::string> terms = terms_in(with_signs(in_plain_letters(query)));
  const auto is_common = [](const std::string& term) { return common.contains(term); };
  if (!std::ranges::all_of(terms, is_common)) std::erase_if(terms, is_common);

  std::map<std::string, std::pair<int, std::size_t>> ranks;  // most used, then first used
  for (const auto& term : terms) --ranks.try_emplace(term, 0, ranks.size()).first->second.first;
  terms.clear();
  for (const auto& [term, rank] : ranks) terms.push_back(term);
  std::ranges::sort(terms, {}, [&](const std::string& term) { return ranks[term]; });
  terms.resize(std::min(terms.size(), most_terms));
  return terms.empty() ? "" : '"' + join(terms, "\" OR \"") + '"';
}

std::string with_word_breaks(std::string_view text) {
  std::string broken;
  for_each_character(with_signs(text), [&](Character character) {
    const char* gap = is_unspaced(character.code) ? word_break : "";
    broken.append(gap).append(character.bytes).append(gap);
  });
  return broken;
}

std::string without_word_breaks(std::string_view text) {
  std::string plain = replace_all(text, word_break, "");
  for (const auto& [sign, letter] : signs) plain = replace_all(plain, letter, "");
  return plain;
}

}  // namespace homeroom::search
