// Tools in MCP's shape, wherever they run.
#pragma once
#include "base/json.hpp"

namespace homeroom::mcp {

class ToolSource {
 public:
  virtual ~ToolSource() = default;

  virtual json::array tools() = 0;
  // Takes one of those, and gives a tool result. It is sent once, whatever goes wrong.
  virtual json::value call(const json::value& tool, const json::object& arguments) = 0;
};

// The text blocks of a tool result.
std::string text_of(const json::value& result);

}  // namespace homeroom::mcp
