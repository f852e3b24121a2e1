#include "services/mcp/header_marks.hpp"

#include <set>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "services/mcp/protocol.hpp"

namespace homeroom::mcp {
namespace {

struct Marks {
  std::set<std::string> names;
  std::vector<std::string> headers;

  bool add(const json::value& schema, const json::value& given) {
    static const Pattern token{R"([-!#$%&'*+.^_`|~0-9A-Za-z]+)"};
    if (!value_at(schema, "/x-mcp-header").is_null()) {
      const std::string name = string_at(schema, "/x-mcp-header");
      if (!token.matches(name) || !names.insert(ascii_lower(name)).second ||
          !one_of(string_at(schema, "/type"), {"string", "integer", "boolean"}))
        return false;
      const std::string text = given.is_string() ? string_at(given, "") : compact_json(given);
      // libcurl's spelling of an empty header.
      if (!given.is_null())
        headers.push_back("Mcp-Param-" + name +
                          (text.empty() ? ";" : ": " + to_header_value(text)));
    }
    const auto* properties = value_at(schema, "/properties").if_object();
    return properties == nullptr || std::ranges::all_of(*properties, [&](const auto& property) {
             const auto* part =
                 given.is_object() ? given.get_object().if_contains(property.key()) : nullptr;
             return add(property.value(), part != nullptr ? *part : json::value{});
           });
  }
};

}  // namespace

std::optional<std::vector<std::string>> marked_headers(const json::value& tool,
                                                       const json::value& arguments) {
  Marks marks;
  if (!marks.add(value_at(tool, "/inputSchema"), arguments)) return std::nullopt;
  return marks.headers;
}

}  // namespace homeroom::mcp
