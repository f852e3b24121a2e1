#include "base/template.hpp"

#include <kainjow/mustache.hpp>
#include <stdexcept>

#include "base/assets.hpp"
#include "base/pattern.hpp"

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

}  // namespace

std::string render_template(std::string_view asset_name, const json::value& values) {
  // A line that only opens or closes a section should leave nothing, but the library keeps some.
  static const Pattern section_line{R"((?m)^(\{\{[#^/]\w+\}\})\n)"};
  kainjow::mustache::mustache parsed{section_line.replace(
      asset(asset_name), [](const Pattern::Match& line) { return std::string{line[1]}; })};
  parsed.set_custom_escape([](const std::string& text) { return text; });
  std::string text = parsed.render(to_data(values));
  if (!parsed.is_valid()) throw std::logic_error{parsed.error_message()};
  return text;
}

}  // namespace homeroom
