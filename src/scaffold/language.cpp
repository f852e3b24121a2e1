#include "scaffold/language.hpp"

#include <fmt/core.h>

#include <array>

#include "base/assets.hpp"
#include "base/file_set.hpp"
#include "base/text.hpp"

namespace homeroom::scaffold {

std::span<const Language> languages() {
  static constexpr char c_name[] = R"([A-Za-z_]\w*)";
  static constexpr char c_definition[] =
      R"((?m)^[ \t]*(?:[\w:<>,\[\]]+[ *&]+)+(\w+) *\(([^()]*)\)\s*\{)";
  static constexpr std::array<Language, 6> rows{{
      {.name = "python",
       .alias = "py",
       .title = "Python",
       .extension = "py",
       .entry = "main.py",
       .identifier = R"([A-Za-z_]\w*)",
       .definition = R"((?m)^[ \t]*def +(\w+) *\(((?:[^()]|\([^()]*\))*)\))",
       .literal =
           R"(-?(0|[1-9]\d{0,15})(\.\d+)?(e-?\d+)?|True|False|None|"[^"\\\pC]*"|'[^'\\\pC]*')",
       .default_separator = "="},
      {.name = "r",
       .alias = "rscript",
       .title = "R",
       .extension = "R",
       .entry = "main.R",
       .identifier = R"([A-Za-z][\w.]*)",
       .definition = R"((?m)^([\w.]+) *(?:<-|=) *function *\(((?:[^()]|\([^()]*\))*)\))",
       .literal = R"(-?\d{1,15}(\.\d+)?(e-?\d+)?|TRUE|FALSE|NULL|NA|"[^"\\\pC]*"|'[^'\\\pC]*')",
       .default_separator = " = "},
      {"c", "c", "C", "c", "main.c", "Makefile", true, c_name, c_definition},
      {"cpp", "c++", "C++", "cpp", "main.cpp", "Makefile", true, c_name, c_definition},
      {"java", "java", "Java", "java", "Main.java", "pom.xml", true, c_name, c_definition},
      {.name = "javascript",
       .alias = "js",
       .title = "JavaScript",
       .extension = "js",
       .entry = "main.js",
       .build_file = "package.json",
       .identifier = c_name,
       .definition = R"((?m)^[ \t]*(?:export )?(?:async )?function +(\w+) *\(([^()]*)\))",
       .literal = R"(-?(0|[1-9]\d{0,15})(\.\d+)?|true|false|null|"[^"\\\pC\pZ]*"|'[^'\\\pC\pZ]*')",
       .default_separator = " = "},
  }};
  return rows;
}

const Language* find_language(std::string_view name) {
  for (const Language& language : languages()) {
    if (one_of(ascii_lower(trim(name)), {language.name, language.alias})) return &language;
  }
  return nullptr;
}

bool Language::is_source(std::string_view path) const {
  return extension_of(path) == ascii_lower(extension);
}

std::string Language::asset(std::string_view file) const {
  return fmt::format("scaffolds/{}/{}", name, file);
}

std::set<std::string, std::less<>> Language::words(std::string_view list) const {
  const auto all = split(homeroom::asset(asset(fmt::format("{}.txt", list))), " \n");
  return {all.begin(), all.end()};
}

}  // namespace homeroom::scaffold
