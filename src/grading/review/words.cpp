#include "grading/review/words.hpp"

#include "base/text.hpp"

namespace homeroom::grading {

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

}  // namespace homeroom::grading
