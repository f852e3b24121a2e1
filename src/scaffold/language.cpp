#include "scaffold/language.hpp"

#include <fmt/core.h>

#include <array>

#include "base/assets.hpp"
#include "base/text.hpp"

namespace homeroom::scaffold {

std::span<const Language> languages() {
  static constexpr std::array<Language, 2> rows{{
      {.name = "python",
       .alias = "py",
       .title = "Python",
       .extension = "py",
       .identifier = R"([A-Za-z_]\w*)",
       .definition = R"((?m)^[ \t]*def +(\w+) *\(((?:[^()]|\([^()]*\))*)\))",
       .literal =
           R"(-?(0|[1-9]\d{0,15})(\.\d+)?(e-?\d+)?|True|False|None|"[^"\\\pC]*"|'[^'\\\pC]*')",
       .default_separator = "="},
      {.name = "r",
       .alias = "rscript",
       .title = "R",
       .extension = "R",
       .identifier = R"([A-Za-z][\w.]*)",
       .definition = R"((?m)^([\w.]+) *(?:<-|=) *function *\(((?:[^()]|\([^()]*\))*)\))",
       .literal = R"(-?\d{1,15}(\.\d+)?(e-?\d+)?|TRUE|FALSE|NULL|NA|"[^"\\\pC]*"|'[^'\\\pC]*')",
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

std::string Language::asset(std::string_view file) const {
  return fmt::format("scaffolds/{}/{}", name, file);
}

std::set<std::string, std::less<>> Language::words(std::string_view list) const {
  const auto all = split(homeroom::asset(asset(fmt::format("{}.txt", list))), " \n");
  return {all.begin(), all.end()};
}

}  // namespace homeroom::scaffold
