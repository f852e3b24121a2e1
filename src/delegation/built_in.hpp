// The two agents that are part of Homeroom. They work on the project as it is generated.
#pragma once
#include "delegation/target.hpp"
#include "services/mcp/tool_source.hpp"
#include "workflow/content.hpp"

namespace homeroom::delegation {

struct Project {
  brief::Blocks brief;
  workflow::Content content;
};

std::unique_ptr<mcp::ToolSource> built_in_agent(Context& context, Family family,
                                                std::function<Project()> generate);

}  // namespace homeroom::delegation
