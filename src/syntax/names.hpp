// The calls, imports and functions in a source file, from its syntax tree.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace homeroom::syntax {

struct Name {
  enum class Role {
    call,
    reference,  // handed on or given another name, and so perhaps called that way
    variable,
    function,
    method,  // also given as a function
    import,
    alias,  // of the import just before it
  };
  Role role;
  std::string text;  // as written, with what qualifies it: "math.sqrt", "std::sort"
  std::size_t line;
};

// By the queries in assets/languages/<language>/names.scm. A file with errors gives what parses.
std::vector<Name> names_in(std::string_view source, const std::string& language);

bool parses(std::string_view source, const std::string& language);

}  // namespace homeroom::syntax
