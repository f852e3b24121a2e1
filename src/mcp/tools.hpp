// Operations as MCP tools.
#pragma once
#include <span>

#include "operations/operation.hpp"

namespace homeroom::mcp {

using Table = std::span<const operations::Operation>;

json::array list_tools(const Settings& settings, Table table);
// A failure is a result too, so that the model can read it.
json::object call_tool(workflow::Context& context, const operations::Operation& tool,
                       const json::value& arguments);

}  // namespace homeroom::mcp
