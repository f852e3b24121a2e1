#include "base/template.hpp"

#include <kainjow/mustache.hpp>
#include <map>
#include <stdexcept>

#include "base/assets.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom {
namespace {

using Data = kainjow::mustache::data;

Data to_data(const json::value& value) {
  if (const auto* object = value.if_object()) {
    Data fields;
    for (const auto& field : *object) fields.set(field.key(), to_data(field.value()));
    return fields;
  }
  if (const auto* array = value.if_array()) {
    Data items{Data::type::list};
    for (const auto& item : *array) items.push_back(to_data(item));
    return items;
  }
  if (value.is_number()) return {compact_json(value)};
  if (value.is_string() && !value.get_string().empty()) return {std::string{value.get_string()}};
  return {value == true};
}

// A line that only opens or closes a section should leave nothing. The library keeps some such
// lines and drops some others, so it is shown no line ends at all.
constexpr char hidden_line_end[] = "\xff";  // never in UTF-8

kainjow::mustache::mustache parse(std::string_view asset_name) {
  static const Pattern line_end{R"((?m)^(\{\{[#^/]\w+\}\})\n|\n)"};
  kainjow::mustache::mustache parsed{line_end.replace(asset(asset_name), [](const auto& match) {
    return std::string{match[1].empty() ? hidden_line_end : match[1]};
  })};
  parsed.set_custom_escape([](const std::string& text) { return text; });
  return parsed;
}

}  // namespace

std::string render_template(std::string_view asset_name, const json::value& values) {
  thread_local std::map<std::string, kainjow::mustache::mustache, std::less<>> parsed;
  auto found = parsed.find(asset_name);
  if (found == parsed.end()) found = parsed.emplace(asset_name, parse(asset_name)).first;
  const std::string text = found->second.render(to_data(values));
  if (!found->second.is_valid()) throw std::logic_error{found->second.error_message()};
  return replace_all(text, hidden_line_end, "\n");
}

}  // namespace homeroom
