// How each agent has done for one user.
#pragma once
#include "core/context.hpp"
#include "tasks/record.hpp"

namespace homeroom::delegation {

struct Scorecard {
  std::string agent_id;
  std::string capability_family;
  std::int64_t success_count = 0;
  std::int64_t failure_count = 0;
  std::int64_t blocked_count = 0;
  std::int64_t total_count = 0;
  double success_rate = 0;
  std::optional<std::string> last_status;
  std::optional<std::string> last_tool_name;
  std::optional<std::string> last_task_id;
  std::optional<std::string> last_step_id;
  std::optional<std::string> updated_at;

  // Being blocked is not the agent's doing, so these leave it out.
  std::int64_t attempts() const { return success_count + failure_count; }
  double rate_of_attempts() const;
  double bonus() const;
};
BOOST_DESCRIBE_STRUCT(Scorecard, (),
                      (agent_id, capability_family, success_count, failure_count, blocked_count,
                       total_count, success_rate, last_status, last_tool_name, last_task_id,
                       last_step_id, updated_at))

double to_thousandths(double number);

// Latest first.
std::vector<Scorecard> scorecards(Context& context, const std::optional<std::string>& family);
std::optional<Scorecard> scorecard_of(Context& context, const std::string& agent_id,
                                      const std::string& family);

struct Score {
  std::string agent_id;
  std::string family;
  tasks::StepStatus status;
  std::string tool_name;
  std::optional<std::string> task_id;
  std::string step_id;
};
void add_score(Context& context, const Score& score);

}  // namespace homeroom::delegation
