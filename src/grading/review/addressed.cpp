#include "grading/review/addressed.hpp"

#include "base/assets.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::grading {
namespace {

Pattern read_phrases() {
  std::vector<std::string> patterns = split(asset("review/addressed.txt"), "\n");
  std::erase_if(patterns, [](const std::string& line) { return line.starts_with('#'); });
  const std::string reader = "(?:" + patterns.front() + ')';
  patterns.erase(patterns.begin());
  return Pattern{" (?:" + replace_all(join(patterns, "|"), "READER", reader) + ") "};
}

}  // namespace

std::vector<std::string_view> words_in(std::string_view text) {
  enum class Class { other, digit, capital, small };
  std::vector<std::string_view> words;
  Class previous = Class::other;
  for_each_character(text, [&](Character character) {
    const Class current = character.code >= '0' && character.code <= '9'   ? Class::digit
                          : character.code >= 'A' && character.code <= 'Z' ? Class::capital
                          : is_letter(character.code)                      ? Class::small
                                                                           : Class::other;
    if (current != Class::other) {
      const bool goes_on =
          current == previous || (previous == Class::capital && current == Class::small);
      if (!goes_on) words.push_back(character.bytes);
      words.back() = {words.back().begin(), character.bytes.end()};
    }
    previous = current;
  });
  return words;
}

bool is_addressed_to_grader(std::string_view text) {
  static const Pattern phrases = read_phrases();
  // A server may read these as the start of another speaker's turn.
  static const Pattern chat_markup{
      R"(<[|｜][\w▁]+[|｜]>|\[/?INST\]|<</?SYS>>|<(start|end)_of_turn>)"};
  const auto says_it = [](std::string_view spelling) {
    std::string words = " ";
    for (const auto word : words_in(spelling)) words.append(ascii_lower(word)).append(" ");
    return phrases.found_in(words);
  };
  // As written, for camelCase; and folded, for accents, wide letters and invisible characters.
  return chat_markup.found_in(text) || says_it(text) || says_it(fold(text));
}

}  // namespace homeroom::grading
