#include "grading/review/anonymizer.hpp"

#include <fmt/core.h>

#include "base/file_set.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "grading/review/addressed.hpp"

namespace homeroom::grading {
namespace {

constexpr char placeholder[] = "REDACTED";
constexpr std::size_t most_words_in_name = 5;

bool is_number(std::string_view word) { return trim(word, "0123456789").empty(); }

std::string folded(std::string_view word) {
  return std::ranges::all_of(word,
                             [](char byte) { return static_cast<unsigned char>(byte) < 0x80; })
             ? ascii_lower(word)
             : fold(word);
}

std::string run_together(std::string_view text) {
  std::string all;
  for (const auto word : words_in(text)) all += folded(word);
  return all;
}

// Whatever stands after "Author:" or the like, and long numbers, of which the roster knows nothing.
std::string without_signature(std::string_view comment) {
  static const Pattern signature{
      R"(^(\W*(?i:@author\b:?|(?:authors?|partners?|collaborators?|(?:group|team) members|student (?:name|number|no|id)|net ?id|(?:written|created|submitted) by)\b ?[:#=-])\s*)[\pL\pN][^"*]*)"
      R"(|^(\W*(?:(?i:name|student) ?:|(?i:(?:(?:written|created|submitted) )?by):?)\s+)\p{Lu}[\pL.'-]*,?(?: \p{Lu}[\pL.'-]*){1,3})"};
  static const Pattern long_number{R"((^|[^\w.])[A-Za-z]?\d{7,12}\b)"};
  const auto redact = [](const Pattern::Match& match) {
    return fmt::format("{}{}{}", match[1], match.size() > 2 ? match[2] : "", placeholder);
  };
  return long_number.replace(signature.replace(comment, redact), [&](const Pattern::Match& match) {
    return match[0].contains("00000") ? std::string{match[0]} : redact(match);
  });
}

}  // namespace

ClassNames::ClassNames(const Roster& roster, std::string_view staff_text) {
  const auto words = words_in(staff_text);
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string run;
    for (std::size_t index = first; index < std::min(first + 3, words.size()); ++index)
      staff_words_.insert(run += folded(words[index]));
  }
  for (const Handin& handin : roster.handins) {
    for (const std::string& name : {run_together(handin.name), run_together(handin.id)}) {
      // A short number is more likely a number.
      if (name.size() >= (is_number(name) ? 5 : 3) && !is_staff_word(name)) names_.insert(name);
    }
  }
}

Anonymizer::Anonymizer(const ClassNames& names, const Handin& student)
    : names_{names}, id_{student.id}, canvas_name_{run_together(student.name)} {
  for (const std::string* each : {&student.id, &student.name}) {
    for (const auto word : words_in(*each)) words_.insert(folded(word));
  }
}

// In words, in the roster's order or with the family name last; 0 if no name starts here.
std::size_t Anonymizer::length_of_name(const Words& words, std::size_t first, Place place) const {
  std::vector<std::string> run;
  std::size_t length = 0;
  for (std::size_t index = first; index < words.size() && run.size() < most_words_in_name;
       ++index) {
    if (index > first && words[index].begin() - words[index - 1].end() > 2) break;
    run.push_back(folded(words[index]));
    const std::string all = join(run, "");
    bool is_name =
        names_.has(all) && (run.size() > 1 || place != Place::code || all == canvas_name_);
    if (!is_number(all)) {
      for (std::size_t given = 0, cut = 0; given + 1 < run.size(); ++given) {
        cut += run[given].size();
        is_name |= names_.has(all.substr(cut) + all.substr(0, cut));
      }
      is_name |=
          run.size() == 3 && run[1].size() == 1 && names_.has(run[2] + run[0]);  // an initial
    } else if (run.size() > 1) {
      break;  // a list of numbers
    }
    if (is_name) length = run.size();
  }
  return length;
}

bool Anonymizer::is_own(std::string_view word, std::string_view before, Place place) const {
  const std::string plain = folded(word);
  if (is_number(word)) {
    static const Pattern id_label{R"((?i)(\b|_|student|user)id\W{1,5}$)"};
    return words_.contains(plain) && !names_.is_staff_word(plain) &&
           (word.size() >= (place == Place::code ? 5 : 4) ||
            (place == Place::comment && id_label.found_in(before)));
  }
  if (place == Place::code || plain.size() < 3 || names_.is_staff_word(plain)) return false;
  // janedoe, for doejane
  if (plain.size() == canvas_name_.size() && (plain + plain).contains(canvas_name_)) return true;
  const bool is_capitalised = word.front() < 'a' || word.front() > 'z';
  return is_capitalised && (words_.contains(plain) || canvas_name_.ends_with(plain) ||
                            (plain.size() > 3 && canvas_name_.starts_with(plain)));
}

std::string Anonymizer::clean(std::string_view line, Place place) const {
  static const Pattern email{R"([\w.+-]+@[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,})"};
  std::string text{line};
  if (place == Place::comment) text = without_signature(text);
  if (place != Place::code) {
    text = email.replace(text, [](const auto& match) {
      return std::string{match[0].contains("@example.") ? match[0] : placeholder};
    });
  }
  const Words words = words_in(text);
  std::string cleaned;
  std::size_t copied = 0;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::size_t start = start_in(text, words[index]);
    const std::size_t near = std::min<std::size_t>(start, 20);
    std::size_t length = length_of_name(words, index, place);
    if (length == 0 &&
        is_own(words[index], std::string_view{text}.substr(start - near, near), place))
      length = 1;
    if (length == 0) continue;
    index += length - 1;
    cleaned.append(text, copied, start - copied).append(placeholder);
    copied = end_in(text, words[index]);
  }
  return cleaned.append(text, copied);
}

std::string Anonymizer::clean_path(std::string_view path) const {
  std::vector<std::string> parts = split(path, "/");
  for (std::string& part : parts) {
    const std::string_view stem = without_extension(part);
    const std::string_view extension = std::string_view{part}.substr(stem.size());
    const auto words = words_in(stem);
    // A path has no capitals to go by, and loses nothing by going whole.
    const bool names_student = stem == id_ || part == id_ || clean(stem, Place::string) != stem ||
                               std::ranges::any_of(words, [&](std::string_view word) {
                                 std::string capitalised{word};
                                 capitalised.front() = static_cast<char>(
                                     std::toupper(static_cast<unsigned char>(word.front())));
                                 return is_own(capitalised, "", Place::string);
                               });
    if (names_student) part = "submission" + std::string{extension};
  }
  return join(parts, "/");
}

}  // namespace homeroom::grading
