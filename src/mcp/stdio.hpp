// MCP on standard input and output, one message to a line.
#pragma once
#include "workflow/context.hpp"

namespace homeroom::mcp {

// Returns when the input has ended and every call is answered.
void serve_stdio(workflow::Context& context);

}  // namespace homeroom::mcp
