#include "grading/runners/habits.hpp"

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::grading {

bool may_lose_input(const Submission& submission) {
  static const Pattern reader{R"(\(\s*System\.in\b|\.question\s*\()"};
  static const Pattern made_once{
      R"((void\s+main[^{]*\{[^{}]*|static[^(;]*)new\s+\w+\s*\(\s*System\.in)"};
  std::size_t count = 0;
  for (const auto& [path, file] : submission.files) {
    if (language_of_source(path) != nullptr && reader.found_in(file.bytes))
      count += reader.find_all(file.bytes, 2).size() + (made_once.found_in(file.bytes) ? 0 : 1);
  }
  return count > 1;
}

bool calls_at_top_level(const Submission& submission, const Language& language) {
  if (!one_of(language.name, {"python", "javascript"})) return false;
  static const Pattern passive{
      R"(^($|[\s#@]|(def|class|import|from|async|function|const|let|var|if __name__)\b))"};
  static const Pattern active{R"(\w *\(|:\s*$)"};
  const auto entry = submission.files.find(submission.entry);
  return entry != submission.files.end() &&
         std::ranges::any_of(lines(entry->second.bytes), [](std::string_view line) {
           return !passive.found_in(line) && active.found_in(line);
         });
}

}  // namespace homeroom::grading
