#include "interop/shapes.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace homeroom::interop {

FieldNotes request_notes() {
  FieldNotes notes = workspaces::workspace_notes();
  const auto add_remote = [&](std::string_view help,
                              std::initializer_list<std::string_view> names) {
    for (const auto name : names) notes.push_back({name, help, "", Reach::remote});
  };
  add_remote("Hand this step to another agent",
             {"enable_delegated_evaluation", "enable_delegated_execution"});
  add_remote("The agent for this step", {"evaluation_agent_id", "execution_agent_id"});
  add_remote("The agent's connection", {"evaluation_connection_id", "execution_connection_id"});
  add_remote("The agent's address", {"evaluation_connection_url", "execution_connection_url"});
  add_remote("The tool to call", {"evaluation_tool_name", "execution_tool_name"});
  add_remote("Also search the live registry for an agent",
             {"evaluation_include_live_results", "execution_include_live_results"});
  return notes;
}

RequestEcho echo(const workspaces::WorkspaceRequest& request, const Delegation& delegation,
                 canvas::Id course_id) {
  RequestEcho echoed{delegation,
                     course_id,
                     request.assignment_id,
                     request.language,
                     request.assignment_type,
                     request.notion_content_mode};
  if (request.stubs) echoed.stubs = true;
  return echoed;
}

View assignment_view(const courses::AssignmentSummary& assignment,
                     workspaces::AssignmentType type) {
  View view{.rows = {{"assignment", fmt::format("{} ({})", assignment.name, assignment.id)}}};
  if (assignment.due_at) view.rows.push_back({"due", assignment.due_at});
  view.rows.push_back({"type", name_of(type)});
  return view;
}

}  // namespace homeroom::interop
