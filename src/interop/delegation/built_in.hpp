// The two agents that are part of Homeroom. They work on the project as it is generated.
#pragma once
#include "interop/delegation/target.hpp"
#include "services/mcp/tool_source.hpp"
#include "workspaces/content.hpp"

namespace homeroom::delegation {

struct Project {
  brief::Blocks brief;
  workspaces::Content content;
};

std::unique_ptr<mcp::ToolSource> built_in_agent(Context& context, Family family,
                                                std::function<Project()> generate);

}  // namespace homeroom::delegation
