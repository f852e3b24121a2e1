#include "syntax/prose.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "syntax/query.hpp"

namespace homeroom::syntax {

std::vector<Prose> prose_in(std::string_view source, const std::string& language) {
  using enum Prose::Kind;
  static const Pattern if_zero{R"(^#\s*if\s+0\b)"};
  static const Pattern string_or_comment{R"("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|(//.*))"};
  std::vector<Prose> found;
  for_each_match(source, language, "prose.scm", [&](std::span<const Capture> captures) {
    const auto& [label, text, last_line] = captures.front();
    if (label == "unparsed") {
      for (const auto& match : string_or_comment.find_all(text))
        found.push_back({match[1].empty() ? string : comment, match[0]});
    } else if (label != "disabled" || if_zero.found_in(text)) {
      found.push_back({label == "string" ? string : comment, text});
    }
  });
  if (language == "python") {
    static const Pattern comment_line{R"((?m)^[ \t]*(#.*))"};
    for (const auto& match : comment_line.find_all(source)) found.push_back({comment, match[1]});
  }
  std::ranges::sort(found, {}, [&](const Prose& each) {
    return std::tuple{start_in(source, each.text), source.size() - each.text.size(), each.kind};
  });
  std::vector<Prose> outermost;
  for (const Prose& each : found) {
    if (outermost.empty() || each.text.begin() >= outermost.back().text.end())
      outermost.push_back(each);
  }
  return outermost;
}

}  // namespace homeroom::syntax
