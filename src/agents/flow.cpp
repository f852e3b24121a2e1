#include "agents/flow.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/text.hpp"

namespace homeroom::agents {
namespace {

struct Node {
  std::optional<std::string> id;
  std::string name;
  std::string description;
  std::optional<std::string> system_message;
  bool feedback_enabled = false;
};
BOOST_DESCRIBE_STRUCT(Node, (), (id, name, description, system_message, feedback_enabled))

[[noreturn]] void reject_node(std::size_t index, const Message& fault) {
  throw Rejection{Fault::invalid_request,
                  {compose("In node {}, {}", index + 1, fault),
                   "Give each node an id of its own and a system_message, both as text."}};
}

[[noreturn]] void reject_flow(const std::string& fault) {
  throw Rejection{Fault::invalid_request,
                  {"execution_flow " + fault,
                   R"(Write it like ["a", ["b", "c"], "d"], where b and c run side by side.)"}};
}

void require_at_most(std::size_t count, std::size_t most, std::string_view what,
                     std::string_view setting) {
  if (count <= most) return;
  throw Rejection{Fault::too_large,
                  {fmt::format("There are more than {} {}", most, what),
                   fmt::format("Use fewer, or raise {}.", setting)}};
}

Node read_node(const json::value& value, std::size_t index) {
  try {
    return from_json<Node>(value);
  } catch (const Error& mismatch) {
    reject_node(index, mismatch.cause());
  }
}

const Agent& agent_named(const json::value& id, const Roster& roster) {
  if (!id.is_string()) reject_flow("holds something other than ids and lists of ids");
  const auto found = std::ranges::find(roster, std::string_view{id.get_string()}, &Agent::id);
  if (found != roster.end()) return *found;
  std::vector<std::string> ids;
  std::ranges::transform(roster, std::back_inserter(ids), &Agent::id);
  throw Rejection{Fault::unknown_agent,
                  {fmt::format("No agent has the id \"{}\"", shorten(id.get_string(), 100)),
                   fmt::format("Use one of: {}.", shorten(join(ids, ", "), 400))}};
}

}  // namespace

Limits::Limits(const Settings& settings)
    : agents{*settings.count("HOMEROOM_FLOW_AGENTS")},
      turns{*settings.count("HOMEROOM_FLOW_TURNS")},
      group{*settings.count("HOMEROOM_FLOW_GROUP")},
      answer_time{*settings.number("HOMEROOM_FLOW_ANSWER_SECONDS")},
      run_time{*settings.number("HOMEROOM_FLOW_RUN_SECONDS")} {}

Roster read_roster(const json::value& command, const Limits& limits) {
  const json::array& nodes = array_at(command, "/nodes");
  if (nodes.empty()) {
    throw Rejection{
        Fault::invalid_request,
        {"nodes must be a list of one or more agents", "Give each an id and a system_message."}};
  }
  require_at_most(nodes.size(), limits.agents, "nodes", "HOMEROOM_FLOW_AGENTS");
  Roster roster;
  for (const json::value& value : nodes) {
    const Node node = read_node(value, roster.size());
    if (node.id.value_or("").empty()) reject_node(roster.size(), "id is missing");
    if (!node.system_message) reject_node(roster.size(), "system_message is missing");
    if (std::ranges::count(roster, *node.id, &Agent::id) > 0)
      reject_node(roster.size(), "the id is that of an earlier node");
    roster.push_back({*node.id, node.name.empty() ? *node.id : node.name, *node.system_message,
                      node.feedback_enabled});
  }
  return roster;
}

Flow read_flow(const json::value& command, const Roster& roster, const Limits& limits) {
  Flow flow{string_at(command, "/user_question")};
  if (trim(flow.question).empty()) {
    throw Rejection{Fault::invalid_request,
                    {"user_question is missing, empty or not text",
                     "Put in it what the agents should work on."}};
  }
  const json::array& steps = array_at(command, "/execution_flow");
  if (steps.empty()) reject_flow("is missing, empty or not a list");
  std::size_t turns = 0;
  for (const json::value& step : steps) {
    const json::array ids = step.is_array() ? step.get_array() : json::array(1, step);
    if (ids.empty()) reject_flow("holds an empty group");
    turns += ids.size();
    require_at_most(ids.size(), limits.group, "agents in one group", "HOMEROOM_FLOW_GROUP");
    require_at_most(turns, limits.turns, "turns in the flow", "HOMEROOM_FLOW_TURNS");
    auto& group = flow.steps.emplace_back();
    for (const json::value& id : ids) {
      group.push_back(agent_named(id, roster));
      if (std::ranges::count(ids, id) > 1) reject_flow("names an agent twice in one group");
    }
  }
  return flow;
}

}  // namespace homeroom::agents
