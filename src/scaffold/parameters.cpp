#include "scaffold/parameters.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace homeroom::scaffold {
namespace {

constexpr std::size_t most_parameters = 20;

std::vector<std::string> split_at_outer_commas(std::string_view text) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  char quote = 0;
  for (const char byte : text) {
    if (quote != 0) {
      if (byte == quote) quote = 0;
    } else if (byte == '"' || byte == '\'') {
      quote = byte;
    } else if (byte == ',' && depth == 0) {
      pieces.emplace_back();
      continue;
    } else {
      depth += static_cast<int>(std::string_view{"([{"}.contains(byte)) -
               static_cast<int>(std::string_view{")]}"}.contains(byte));
    }
    pieces.back() += byte;
  }
  std::erase_if(pieces, [](const std::string& piece) { return one_of(trim(piece), {"", "/"}); });
  pieces.resize(std::min(pieces.size(), most_parameters));
  return pieces;
}

}  // namespace

Syntax::Syntax(const Language& language)
    : language_{language},
      identifier_{language.identifier},
      literal_{language.literal},
      keywords_{language.words("keywords")} {}

bool Syntax::is_name(std::string_view text) const {
  return text.size() <= 80 && identifier_.matches(text) && !keywords_.contains(text) &&
         !text.starts_with("__");
}

Parameters Syntax::parameters(std::string_view shown) const {
  static const Pattern parts{
      R"((?s)^\s*(\*{0,2})([\w.]+)\s*(?::\s*([^=]*?))?\s*(?:=\s*(.*?))?\s*$)"};
  // Any other annotation could name something that the file does not import.
  static const Pattern built_in_type{
      R"((int|float|str|bool|bytes)|(list|dict|set|tuple)(\[(int|float|str|bool)(, ?(int|float|str|bool))*\])?)"};
  const bool python = language_.name == "python";

  Parameters result;
  std::vector<std::string> written;
  bool after_default = false;
  bool marks_keywords = false;
  std::string_view last_stars;
  const auto pieces = split_at_outer_commas(shown);
  for (const std::string& piece : pieces) {
    if (trim(piece) == "...") {
      if (language_.name == "r" && std::ranges::count(written, "...") == 0)
        written.emplace_back("...");
      continue;
    }
    if (trim(piece) == "*") {
      marks_keywords = python && last_stars.empty();
      continue;
    }
    auto match = parts.find(piece).value_or(Pattern::Match(5));
    std::string name{match[2]};
    if (!is_name(name)) {
      result.all_named = false;
      match = Pattern::Match(5);
      name = fmt::format("arg{}", written.size() + 1);
    }
    const std::string_view stars = python ? match[1] : "";
    if (last_stars == "**") break;
    if (!stars.empty() && stars == last_stars) continue;
    while (std::ranges::count(result.names, name) > 0) name += '_';
    result.names.push_back(name);
    if (std::exchange(marks_keywords, false) && stars.empty())
      written.emplace_back(last_stars = "*");

    const bool typed = python && built_in_type.matches(match[3]);
    std::string text =
        fmt::format("{}{}{}{}", stars, name, typed ? ": " : "", typed ? match[3] : "");
    if (!stars.empty()) {
      last_stars = stars;
    } else if (!match[4].empty() || (python && after_default)) {
      after_default = true;
      text += typed ? " = " : language_.default_separator;
      text += literal_.matches(match[4]) ? match[4]
              : python                   ? "None"
              : language_.name == "r"    ? "NULL"
                                         : "null";
    }
    written.push_back(std::move(text));
  }
  result.source = join(written, ", ");
  return result;
}

}  // namespace homeroom::scaffold
