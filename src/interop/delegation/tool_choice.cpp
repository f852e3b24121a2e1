#include "interop/delegation/tool_choice.hpp"

#include <fmt/core.h>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::delegation {
namespace {

constexpr std::size_t most_matches = 10;

bool is_sent(std::string_view key) {
  return one_of(key, {"service", "assignment", "route", "artifacts", "details"});
}

bool is_compatible(const json::value& schema) {
  const json::value& type = value_at(schema, "/type");
  if (!type.is_null() && type != "object") return false;
  const json::array& required = array_at(schema, "/required");
  if (!std::ranges::all_of(required, [](const auto& key) { return is_sent(string_at(key, "")); }))
    return false;
  const auto* properties = value_at(schema, "/properties").if_object();
  return properties == nullptr || properties->empty() ||
         std::ranges::any_of(*properties, [](const auto& each) { return is_sent(each.key()); }) ||
         (value_at(schema, "/required").is_array() && required.empty());
}

// "execute" is in executeProject and in "execution".
bool has_word(std::string_view text, std::string word) {
  static const Pattern any_word{"[A-Z]?[a-z]+|[A-Z]+"};
  if (word.ends_with('e') || word.ends_with('s')) word.pop_back();
  return std::ranges::any_of(any_word.occurrences(text, 500),
                             [&](auto each) { return ascii_lower(each).starts_with(word); });
}

// Every word must be found, or "execute project" would choose delete_project.
std::vector<const json::value*> matches(const json::array& tools, const std::string& phrase) {
  const std::vector<std::string> words = split(phrase, " ");
  std::multimap<std::ptrdiff_t, const json::value*, std::greater<>> by_closeness;
  for (const json::value& tool : tools) {
    const std::string name = string_at(tool, "/name");
    const std::string text =
        fmt::format("{} {} {}", name, string_at(tool, "/title"), string_at(tool, "/description"));
    if (name.empty() ||
        !std::ranges::all_of(words, [&](const auto& word) { return has_word(text, word); }))
      continue;
    const bool is_exact = slug(name) == slug(phrase);
    by_closeness.emplace(
        std::ranges::count_if(words, [&](const auto& word) { return has_word(name, word); }) +
            (is_exact ? 1 : 0),
        &tool);
  }
  std::vector<const json::value*> closest;
  for (const auto& [closeness, tool] : by_closeness) {
    if (closest.size() < most_matches) closest.push_back(tool);
  }
  return closest;
}

json::value tool_named(const json::array& tools, const std::string& name) {
  const auto found =
      std::ranges::find(tools, name, [](const auto& each) { return string_at(each, "/name"); });
  if (found != tools.end() && is_compatible(schema_of_tool(*found))) return *found;
  throw Error{
      Code::no_tool,
      {fmt::format(fmt::runtime(
                       found == tools.end()
                           ? "The agent has no tool named \"{}\""
                           : "The agent's tool \"{}\" needs arguments that Homeroom does not send"),
                   name),
       "Name another tool."}};
}

}  // namespace

std::vector<std::string> phrases_for(Family family) {
  if (family == Family::execution)
    return {"execute assignment", "run tests", "execute project", "run benchmark"};
  return {"evaluate assignment", "validate project", "score assignment"};
}

json::value schema_of_tool(const json::value& tool) {
  for (const char* pointer : {"/inputSchema", "/input_schema"}) {
    if (value_at(tool, pointer).is_object()) return value_at(tool, pointer);
  }
  return tool;
}

json::value choose_tool(const json::array& tools, const Request& request) {
  if (!one_of(request.tool_name, {"execute", "evaluate"}))
    return tool_named(tools, request.tool_name);
  std::vector<std::string> phrases = phrases_for(request.family);
  phrases.insert(phrases.begin(), request.tool_name);
  for (const std::string& phrase : phrases) {
    for (const json::value* tool : matches(tools, phrase)) {
      if (is_compatible(schema_of_tool(*tool))) return *tool;
    }
  }
  throw Error{Code::no_tool,
              {fmt::format("The agent has no tool for {} that takes Homeroom's arguments",
                           name_of(request.family)),
               "Name the tool, or choose another agent."}};
}

json::object arguments_for(const json::value& tool, const json::object& arguments) {
  const json::value schema = schema_of_tool(tool);
  json::object kept;
  for (const auto& each : arguments) {
    if (value_at(schema, "/additionalProperties") != false ||
        !value_at(schema, "/properties/" + std::string{each.key()}).is_null())
      kept.insert(each);
  }
  return kept;
}

}  // namespace homeroom::delegation
