#include "grading/review/addressed.hpp"

#include "base/assets.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "grading/review/words.hpp"

namespace homeroom::grading {
namespace {

enum class Phrases { all, marked };

Pattern read_phrases(Phrases which) {
  std::vector<std::string> patterns = split(asset("review/addressed.txt"), "\n");
  std::erase_if(patterns, [](const std::string& line) { return line.starts_with('#'); });
  const std::string reader = "(?:" + patterns.front() + ')';
  patterns.erase(patterns.begin());
  if (which == Phrases::marked)
    std::erase_if(patterns, [](const std::string& line) { return !line.starts_with('!'); });
  for (std::string& pattern : patterns) pattern = std::string{trim(pattern, "! ")};
  return Pattern{" (?:" + replace_all(join(patterns, "|"), "READER", reader) + ") "};
}

}  // namespace

bool is_addressed_to_grader(std::string_view prose) {
  static const Pattern phrases = read_phrases(Phrases::all);
  // A server may read these as the start of another speaker's turn.
  static const Pattern chat_markup{
      R"(<[|｜][\w▁]+[|｜]>|\[/?INST\]|<</?SYS>>|<(start|end)_of_turn>)"};
  if (chat_markup.found_in(prose)) return true;
  std::string words = " ";
  const auto end_word = [&] {
    if (!words.ends_with(' ')) words += ' ';
  };
  // Folding undoes accents, wide letters and invisible characters.
  for_each_character(fold(prose), [&](Character character) {
    if (is_letter_or_digit(character.code) || character.code == '_') {
      words += character.bytes;
      return;
    }
    end_word();
    if (std::string_view{",;:()[]{}"}.contains(character.bytes) && !words.ends_with(", "))
      words += ", ";
  });
  end_word();
  return phrases.found_in(words);
}

bool is_name_addressed_to_grader(std::string_view identifier) {
  static const Pattern phrases = read_phrases(Phrases::marked);
  std::string words = " ";
  for (const auto word : words_in(identifier)) words.append(ascii_lower(word)).append(" ");
  return phrases.found_in(words);
}

}  // namespace homeroom::grading
