// Chooses which of an agent's tools to call, by its name and its schema.
#pragma once
#include "interop/delegation/target.hpp"

namespace homeroom::delegation {

// What is searched for, in order, when no other tool is named.
std::vector<std::string> phrases_for(Family family);

json::value schema_of_tool(const json::value& tool);
// Throws if none can take our arguments.
json::value choose_tool(const json::array& tools, const Request& request);
// Without those that its schema forbids.
json::object arguments_for(const json::value& tool, const json::object& arguments);

}  // namespace homeroom::delegation
