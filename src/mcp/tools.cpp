#include "mcp/tools.hpp"

#include "operations/call.hpp"
#include "workflow/remote_view.hpp"

namespace homeroom::mcp {
namespace {

using operations::Effect;
using operations::Operation;

json::object annotations_of(const Operation& tool) {
  return {{"readOnlyHint", tool.effect == Effect::reads},
          {"destructiveHint", tool.effect == Effect::removes || tool.effect == Effect::publishes},
          {"idempotentHint", tool.effect == Effect::reads},
          {"openWorldHint", tool.caller != operations::Caller::anyone}};
}

json::array as_content(const std::string& text) {
  return json::array(1, json::object{{"type", "text"}, {"text", text}});
}

}  // namespace

json::array list_tools(const Settings& settings, Table table) {
  json::array tools;
  for (const Operation& each : table) {
    if (!each.is_tool(settings)) continue;
    tools.push_back({{"name", each.name},
                     {"description", each.summary},
                     {"inputSchema", each.input_schema()},
                     {"outputSchema", each.output_schema()},
                     {"annotations", annotations_of(each)}});
  }
  return tools;
}

json::object call_tool(workflow::Context& context, const Operation& tool,
                       const json::value& arguments) try {
  json::value result = operations::call(context, tool, operations::checked_input(tool, arguments));
  json::array content = as_content(compact_json(result));
  const bool has_failed = string_at(result, "/status") == "incomplete";
  return {{"content", std::move(content)},
          {"structuredContent", std::move(result)},
          {"isError", has_failed}};
} catch (const std::exception& failure) {
  return {{"content", as_content(explain(workflow::as_told_to(context, failure)))},
          {"isError", true}};
}

}  // namespace homeroom::mcp
