// Runs a tree-sitter query from assets/languages/<language>/ on a source file.
#pragma once
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace homeroom::syntax {

struct Capture {
  std::string_view label;
  std::string_view text;  // a view into the source
  std::size_t last_line;
};

// A file with errors gives what parses. Python's whole lines of comment are not in its tree.
void for_each_match(std::string_view source, const std::string& language,
                    const std::string& query_file,
                    const std::function<void(std::span<const Capture>)>& visit);

}  // namespace homeroom::syntax
