// The languages that have starter code. Each is a row here and a folder under assets/scaffolds/.
#pragma once
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace homeroom::scaffold {

struct Language {
  std::string_view name;
  std::string_view alias;
  std::string_view title;
  std::string_view extension;  // as the language's users spell it
  std::string_view entry;
  std::string_view build_file;  // a course that gives its own has given a starter
  bool is_typed = false;        // a stub needs a whole signature
  std::string_view identifier;  // patterns
  std::string_view definition;  // of a function: its name, then its parameters
  std::string_view literal;
  std::string_view default_separator;

  bool is_source(std::string_view path) const;
  std::string asset(std::string_view file) const;
  // A list in the language's folder, such as "keywords".
  std::set<std::string, std::less<>> words(std::string_view list) const;
};

std::span<const Language> languages();
// By name or alias, in any letter case. Null if it has no starter code.
const Language* find_language(std::string_view name);

}  // namespace homeroom::scaffold
