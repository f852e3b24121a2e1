#include "services/mcp/tool_source.hpp"

namespace homeroom::mcp {

std::string text_of(const json::value& result) {
  std::string text;
  for (const json::value& block : array_at(result, "/content")) text += string_at(block, "/text");
  return text;
}

}  // namespace homeroom::mcp
