// One step that is handed to another agent.
#pragma once
#include "interop/delegation/built_in.hpp"
#include "interop/delegation/policy.hpp"

namespace homeroom::delegation {

struct Agent {
  std::string agent_id;
  std::string name;
  Source source{};
  std::vector<std::string> protocols;
  std::optional<std::string> connection_id;
  std::optional<std::string> connection_url;
};
BOOST_DESCRIBE_STRUCT(Agent, (), (agent_id, name, source, protocols, connection_id, connection_url))

struct RequestSummary {
  std::string requested_tool_name;
  std::string tool_name;
  std::int64_t artifact_count = 0;
  std::string assignment_name;
};
BOOST_DESCRIBE_STRUCT(RequestSummary, (),
                      (requested_tool_name, tool_name, artifact_count, assignment_name))

struct ToolSelection {
  std::string tool_name;
  json::object schema;
  std::optional<std::string> connection_id;
  std::optional<std::string> connection_url;
};
BOOST_DESCRIBE_STRUCT(ToolSelection, (), (tool_name, schema, connection_id, connection_url))

struct Outcome {
  tasks::StepStatus status{};
  json::value response;
};
BOOST_DESCRIBE_STRUCT(Outcome, (), (status, response))

struct Errors {
  std::string message;
};
BOOST_DESCRIBE_STRUCT(Errors, (), (message))

struct Timing {
  Instant started_at;
  Instant completed_at;
};
BOOST_DESCRIBE_STRUCT(Timing, (), (started_at, completed_at))

struct Delegated {
  tasks::StepStatus status{};
  std::string subtask_id;
  Agent agent;
  RequestSummary request_summary;
  std::optional<ToolSelection> tool_selection;
  Omittable<json::object> tool_schema;
  std::vector<json::value> artifacts;
  Omittable<Outcome> execution;
  Omittable<Outcome> validation;
  std::optional<Errors> errors;
  Policy policy;
  Timing timing;
};
BOOST_DESCRIBE_STRUCT(Delegated, (),
                      (status, subtask_id, agent, request_summary, tool_selection, tool_schema,
                       artifacts, execution, validation, errors, policy, timing))

struct Work {
  json::object arguments;  // all that a remote agent is told
  std::function<Project()> project;
};

class Handoff {
 public:
  // Finds the agent and applies the policy. Nothing is sent yet.
  Handoff(Context& context, const Request& request, Work work);

  const Target& target() const { return target_; }
  const Policy& policy() const { return policy_; }
  bool is_safe_to_repeat() const { return target_.candidate.source == Source::built_in; }

  // Calls no tool. Throws if there is none to call.
  ToolSelection inspect();
  // A failure is in the result, as is being blocked.
  Delegated run();
  // What stands if the process dies while the agent works.
  Delegated cut_off() const;

 private:
  std::unique_ptr<mcp::ToolSource> connect();
  ToolSelection selection_of(const json::value& tool) const;
  Delegated ended(tasks::StepStatus status, std::optional<Errors> errors,
                  json::value response = {}) const;

  Context& context_;
  Work work_;
  Target target_;
  Policy policy_;
  Instant started_at_ = now();
};

}  // namespace homeroom::delegation
