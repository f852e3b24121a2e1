// The parts of the Python tool's requests and replies that several operations share.
#pragma once
#include <optional>
#include <string>

#include "base/version.hpp"
#include "core/operation.hpp"
#include "courses/fields.hpp"
#include "workspaces/workspace.hpp"

namespace homeroom::interop {

// For WorkspaceRequest and Delegation.
FieldNotes request_notes();

struct ServiceInfo {
  std::string name = "Canvas Assignment Workflow";
  std::string slug = "canvas-assignment-workflow";
  std::string version{homeroom::version()};
};
BOOST_DESCRIBE_STRUCT(ServiceInfo, (), (name, slug, version))

struct Delegation {
  bool enable_delegated_evaluation = false;
  std::optional<std::string> evaluation_agent_id;
  std::optional<std::string> evaluation_connection_id;
  std::optional<std::string> evaluation_connection_url;
  std::string evaluation_tool_name = "evaluate";
  bool evaluation_include_live_results = false;
  bool enable_delegated_execution = false;
  std::optional<std::string> execution_agent_id;
  std::optional<std::string> execution_connection_id;
  std::optional<std::string> execution_connection_url;
  std::string execution_tool_name = "execute";
  bool execution_include_live_results = false;
};
BOOST_DESCRIBE_STRUCT(Delegation, (),
                      (enable_delegated_evaluation, evaluation_agent_id, evaluation_connection_id,
                       evaluation_connection_url, evaluation_tool_name,
                       evaluation_include_live_results, enable_delegated_execution,
                       execution_agent_id, execution_connection_id, execution_connection_url,
                       execution_tool_name, execution_include_live_results))

struct RequestEcho : Delegation {
  canvas::Id course_id = 0;
  std::optional<canvas::Id> assignment_id;
  std::optional<std::string> language;
  std::optional<std::string> assignment_type;
  std::optional<std::string> notion_content_mode;
  // Only if they are true.
  Omittable<bool> stubs;
  Omittable<bool> public_;
  Omittable<bool> new_;
};
BOOST_DESCRIBE_STRUCT(RequestEcho, (Delegation),
                      (course_id, assignment_id, language, assignment_type, notion_content_mode,
                       stubs, public_, new_))
RequestEcho echo(const workspaces::WorkspaceRequest& request, const Delegation& delegation,
                 canvas::Id course_id);

// The rows that open the view of a plan or a workspace.
View assignment_view(const courses::AssignmentSummary& assignment, workspaces::AssignmentType type);

}  // namespace homeroom::interop
