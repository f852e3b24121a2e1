// Where a source file holds words for people: its comments and its strings.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace homeroom::syntax {

struct Prose {
  enum class Kind { comment, string };
  Kind kind;
  std::string_view text;  // a view into the source
};

// In order, and none inside another. Docstrings and blocks under `#if 0` count as comments.
std::vector<Prose> prose_in(std::string_view source, const std::string& language);

}  // namespace homeroom::syntax
