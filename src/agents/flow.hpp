// Agents, the order in which they speak, and how both are read from a client's commands.
#pragma once
#include <functional>
#include <string>
#include <vector>

#include "base/cancellation.hpp"
#include "base/described.hpp"
#include "base/json.hpp"
#include "base/settings.hpp"

namespace homeroom::agents {

struct Agent {
  std::string id;
  std::string name;
  std::string system_message;
  bool feedback_enabled = false;

  std::string material;  // follows the question, for this agent alone
  json::value schema;    // of its reply; null for prose
  // Turns its reply into its output, or throws llm::Unusable. It may be called more than once.
  std::function<std::string(const std::string& reply)> accept;
};
using Roster = std::vector<Agent>;

struct Flow {
  std::string question;
  std::vector<std::vector<Agent>> steps;  // the agents of one step run side by side
};

struct Limits {
  Limits() : Limits{Settings{{}, {}, {}}} {}
  explicit Limits(const Settings& settings);

  std::size_t agents;
  std::size_t turns;
  std::size_t group;
  Seconds answer_time;
  Seconds run_time;
};

enum class Fault {
  invalid_json,
  invalid_request,
  not_initialized,
  unknown_agent,
  busy,
  no_pending_feedback,
  too_large
};
BOOST_DESCRIBE_ENUM(Fault, invalid_json, invalid_request, not_initialized, unknown_agent, busy,
                    no_pending_feedback, too_large)

// A command that is not carried out.
struct Rejection : Error {
  Rejection(Fault why, Explanation explanation)
      : Error{Code::invalid_input, std::move(explanation)}, fault{why} {}
  Fault fault;
};

// From `nodes`.
Roster read_roster(const json::value& command, const Limits& limits);
// From `user_question` and `execution_flow`.
Flow read_flow(const json::value& command, const Roster& roster, const Limits& limits);

}  // namespace homeroom::agents
