#include "operations/shapes.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace homeroom::operations {

FieldNotes source_notes() {
  return {
      {"course_export", "Read this .imscc course export instead of Canvas", "FILE", Reach::local}};
}

FieldNotes course_notes() {
  return {{.name = "course_id",
           .help = "The course's id",
           .placeholder = "ID",
           .required_remotely = true},
          {"course", "The course's code, in place of its id", "CODE", Reach::local},
          source_notes().front()};
}

FieldNotes work_notes() {
  FieldNotes notes = course_notes();
  notes.insert(notes.end(), {{"folder",
                              "The workspace, this folder by default; or the assignment's address",
                              "DIR",
                              Reach::local,
                              {},
                              true},
                             {.name = "assignment_id",
                              .help = "The assignment's id",
                              .placeholder = "ID",
                              .required_remotely = true}});
  return notes;
}

FieldNotes consent_notes() {
  return {{"yes", "Go ahead; without this, a preview comes first"},
          {"digest", "The preview's. If what would be sent has changed since, nothing is", "",
           Reach::remote}};
}

FieldNotes workspace_notes() {
  FieldNotes notes = course_notes();
  notes.insert(
      notes.end(),
      {{"assignment_id", "The assignment's id; without it, the one due next", "ID"},
       {.name = "url",
        .help = "The assignment's address in Canvas",
        .placeholder = "URL",
        .reach = Reach::local,
        .positional = true},
       {"brief", "Read the assignment from a saved Canvas page, Markdown, PDF or DOCX", "FILE",
        Reach::local},
       {"to", "Use this folder instead of GitHub or Notion", "DIR", Reach::local},
       {"assignment_type",
        "Without it, the type is read from the assignment",
        "TYPE",
        Reach::everywhere,
        {"coding", "writing"}},
       {"language", "python, r, c, cpp, java or javascript; by default, read from the brief",
        "NAME"},
       {"stubs", "Leave a maze project's solvers for you to write"},
       {"notion_content_mode",
        "text is the brief alone; structured, the default, adds the deadline, rubric and a draft",
        "MODE",
        Reach::everywhere,
        {"structured", "text"}}});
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

FieldNotes other_token_notes() {
  return {{"github_token", "With the repo and workflow scopes"},
          {"notion_token", "Your own connection's secret; empty to remove it"},
          {"notion_parent_page_id", "The id or link of the page that your essays go under"}};
}

AssignmentSummary summarize(const canvas::Assignment& assignment) {
  const std::string own_state = string_at(assignment.submission, "/workflow_state");
  return {.id = assignment.id,
          .name = assignment.name,
          .due_at = assignment.due_at,
          .workflow_state = own_state.empty() ? assignment.workflow_state : own_state,
          .is_completed = assignment.is_handed_in()};
}

RequestEcho echo(const workflow::WorkspaceRequest& request, const Delegation& delegation,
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

View documents_view(const std::vector<workflow::DocumentSummary>& documents) {
  View view{.headings = {"ID", "NAME", "CHUNKS", "SOURCE"}};
  for (const auto& each : documents)
    view.rows.push_back(
        {each.document_id, each.document_name, std::to_string(each.chunk_count), each.source_path});
  return view;
}

View assignment_view(const AssignmentSummary& assignment, workflow::AssignmentType type) {
  View view{.rows = {{"assignment", fmt::format("{} ({})", assignment.name, assignment.id)}}};
  if (assignment.due_at) view.rows.push_back({"due", assignment.due_at});
  view.rows.push_back({"type", name_of(type)});
  return view;
}

}  // namespace homeroom::operations
