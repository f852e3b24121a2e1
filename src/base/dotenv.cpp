#include "base/dotenv.hpp"

#include <fmt/core.h>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom {
namespace {

std::optional<std::pair<std::string, std::string>> parse_line(std::string_view line) {
  static const Pattern assignment{R"(^[\s\pZ]*(?:export\s+)?([A-Za-z_]\w*)[\s\pZ]*=(.*)$)"};
  static const Pattern quoted{
      R"re(^[\s\pZ]*(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’)[\s\pZ]*(?:#.*)?$)re"};
  static const Pattern comment{R"((^|\s)#.*)"};

  const auto match = assignment.find(line);
  if (!match) return std::nullopt;
  std::string name{(*match)[1]};
  std::ranges::transform(name, name.begin(), [](char letter) { return std::toupper(letter); });
  if (const auto inner = quoted.find((*match)[2])) {
    return {{name, fmt::format("{}{}{}{}", (*inner)[1], (*inner)[2], (*inner)[3], (*inner)[4])}};
  }
  const auto value = comment.replace((*match)[2], [](const auto&) { return ""; });
  return {{name, std::string{trim(replace_all(value, "\u00A0", " "))}}};
}

}  // namespace

Variables parse_dotenv(std::string_view text) {
  Variables variables;
  for (const auto line : lines(text)) {
    if (const auto variable = parse_line(line)) variables[variable->first] = variable->second;
  }
  return variables;
}

std::string update_dotenv(std::string_view text, const Variables& changes) {
  std::string updated;
  for (const auto line : lines(text)) {
    const auto variable = parse_line(line);
    if (!variable || !changes.contains(variable->first)) updated.append(line).append("\n");
  }
  for (const auto& [name, value] : changes)
    updated += fmt::format("{}='{}'\n", name, one_line(value));
  return updated;
}

}  // namespace homeroom
