// The arguments that a tool's schema marks with x-mcp-header, to be copied into headers.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace homeroom::mcp {

// Empty if a mark is invalid, which makes the tool unusable.
std::optional<std::vector<std::string>> marked_headers(const json::value& tool,
                                                       const json::value& arguments);

}  // namespace homeroom::mcp
