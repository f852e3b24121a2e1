// Decides whether work may go to an agent.
#pragma once
#include "interop/delegation/target.hpp"

namespace homeroom::delegation {

enum class Basis {
  policy_disabled,
  explicit_request,
  agent_allowlist,
  connection_allowlist,
  url_allowlist,
  blocked,
  trust_threshold,
  scorecard_threshold
};
BOOST_DESCRIBE_ENUM(Basis, policy_disabled, explicit_request, agent_allowlist, connection_allowlist,
                    url_allowlist, blocked, trust_threshold, scorecard_threshold)

struct Thresholds {
  bool enforced = false;
  double minimum_success_rate = 0;
  std::int64_t minimum_total_count = 0;
  bool allowed = true;
};
BOOST_DESCRIBE_STRUCT(Thresholds, (),
                      (enforced, minimum_success_rate, minimum_total_count, allowed))

struct Policy {
  bool allowed = false;
  Basis basis = Basis::blocked;
  Family capability_family{};
  bool explicit_request = false;
  std::string candidate_agent_id;
  std::string candidate_name;
  Trust trust_level{};
  Trust minimum_trust_level{};
  std::optional<Scorecard> scorecard;
  Thresholds scorecard_thresholds;
  std::optional<std::string> connection_id;
  std::optional<std::string> connection_url;
  std::vector<std::string> matched_rules;
  Instant checked_at;
};
BOOST_DESCRIBE_STRUCT(Policy, (),
                      (allowed, basis, capability_family, explicit_request, candidate_agent_id,
                       candidate_name, trust_level, minimum_trust_level, scorecard,
                       scorecard_thresholds, connection_id, connection_url, matched_rules,
                       checked_at))

bool is_listed(const std::vector<std::string>& allowlist, const std::optional<std::string>& value);
Policy judge(Context& context, const Target& target);
// Its cause and its remedy.
std::string why_blocked(const Policy& policy);

}  // namespace homeroom::delegation
