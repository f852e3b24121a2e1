#include <fmt/core.h>

#include "base/text.hpp"
#include "core/declare.hpp"
#include "interop/delegation/discovery.hpp"
#include "interop/shapes.hpp"
#include "services/mcp/client.hpp"

namespace homeroom::interop {
namespace {

struct Discovered {
  std::string status = "ok";
  ServiceInfo service;
  delegation::Search query;
  std::vector<delegation::Candidate> candidates;
};
BOOST_DESCRIBE_STRUCT(Discovered, (), (status, service, query, candidates))

struct FamilyChoice {
  std::optional<std::string> capability_family;
};
BOOST_DESCRIBE_STRUCT(FamilyChoice, (), (capability_family))

struct Scorecards {
  std::vector<delegation::Scorecard> scorecards;
};
BOOST_DESCRIBE_STRUCT(Scorecards, (), (scorecards))

struct CallInput {
  std::string url;
  std::optional<std::string> tool;
  std::string arguments = "{}";
};
BOOST_DESCRIBE_STRUCT(CallInput, (), (url, tool, arguments))

struct Called {
  std::string protocol_version;
  std::vector<json::value> tools;
  json::value result;
};
BOOST_DESCRIBE_STRUCT(Called, (), (protocol_version, tools, result))

FieldNote family_note() {
  return {"capability_family", "evaluation, execution, retrieval or identity_policy", "FAMILY"};
}

Discovered discover(Context& context, const delegation::Search& input) {
  return {.query = input, .candidates = delegation::discover(context, input)};
}

View present_candidates(const Discovered& output) {
  View view{.headings = {"ID", "FAMILY", "TRUST", "SCORE", "DESCRIPTION"},
            .closing = "Total: " + counted(output.candidates.size(), "agent")};
  for (const auto& each : output.candidates)
    view.rows.push_back({each.agent_id, each.capability_family, name_of(each.trust_level),
                         fmt::format("{:.3f}", each.ranking.score), each.description});
  return view;
}

Scorecards scorecards(Context& context, const FamilyChoice& input) {
  return {delegation::scorecards(context, input.capability_family)};
}

View present_scorecards(const Scorecards& output) {
  View view{.headings = {"ID", "FAMILY", "COMPLETED", "FAILED", "BLOCKED"},
            .closing = "Total: " + counted(output.scorecards.size(), "scorecard")};
  for (const auto& each : output.scorecards)
    view.rows.push_back({each.agent_id, each.capability_family, std::to_string(each.success_count),
                         std::to_string(each.failure_count), std::to_string(each.blocked_count)});
  return view;
}

Called call(Context& context, const CallInput& input) {
  json::object arguments;
  codec::read(parse_json(input.arguments).value_or(nullptr), "--arguments", arguments);
  const Seconds time = delegation::Options::from(context.settings()).step_time;
  mcp::Client client{
      context.http(),
      {.url = mcp::server_url(input.url), .cancellation = {.deadline = deadline_after(time)}}};
  Called output{client.version(), from_json<std::vector<json::value>>(client.tools())};
  if (!input.tool) return output;
  for (const json::value& tool : output.tools) {
    if (string_at(tool, "/name") != *input.tool) continue;
    output.result = client.call(tool, arguments);
    return output;
  }
  throw Error{Code::no_tool,
              {compose("The agent has no tool named \"{}\"", *input.tool),
               "Leave out {--tool} to list them."}};
}

View present_call(const Called& output) {
  if (!output.result.is_null())
    return {.rows = {{"result", mcp::text_of(output.result)}},
            .failed = value_at(output.result, "/isError") == true};
  View view{.headings = {"TOOL", "DESCRIPTION"},
            .closing = fmt::format("{}, over MCP {}", counted(output.tools.size(), "tool"),
                                   output.protocol_version)};
  for (const json::value& tool : output.tools)
    view.rows.push_back({string_at(tool, "/name"), string_at(tool, "/description")});
  return view;
}

}  // namespace

Operation discover_agents() {
  return declare({.name = "discover_agents",
                  .command = "discover-agents",
                  .route = Route{"POST", "/discover-agents"},
                  .caller = Caller::user,
                  .effect = Effect::reads,
                  .summary = "Find agents that could run or check a project, best first",
                  .examples = {"homeroom discover-agents --capability-family execution"}},
                 {family_note(),
                  {"query", "A part of an agent's id, name, description or capabilities", "TEXT"},
                  {"limit", "How many, from 1 to 20; 5 by default", "N"},
                  {"include_live_results", "Also search Smithery's registry"},
                  {"verified_only", "From Smithery, only servers that it has verified"}},
                 discover, present_candidates);
}

Operation list_scorecards() {
  return declare({.name = "list_agent_scorecards",
                  .command = "list-scorecards",
                  .route = Route{"GET", "/agents/scorecards"},
                  .caller = Caller::user,
                  .effect = Effect::reads,
                  .summary = "Show how each agent has done with your work",
                  .examples = {"homeroom list-scorecards"}},
                 {family_note()}, scorecards, present_scorecards);
}

Operation call_agent() {
  return declare(
      {.name = "call_agent",
       .command = "call-agent",
       .caller = Caller::local_owner,
       .effect = Effect::writes,
       .summary = "List the tools of an MCP server, or call one, before you allow it",
       .examples = {"homeroom call-agent http://localhost:8000/mcp --tool list_courses"}},
      {{"url", "The server's address", "URL", Reach::local, {}, true},
       {"tool", "The tool to call", "NAME"},
       {"arguments", "Its arguments, as a JSON object", "JSON"}},
      call, present_call);
}

}  // namespace homeroom::interop
