#include "interop/delegation/policy.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace homeroom::delegation {
namespace {

std::pair<Basis, std::vector<std::string>> first_rule(const Options& options,
                                                      const Target& target) {
  const Request& request = target.request;
  if (!options.requires_allowlist)
    return {Basis::policy_disabled, {"DELEGATION_REQUIRE_ALLOWLIST=false"}};
  const bool is_url_listed = is_listed(options.connection_urls, target.connection_url);
  // Nothing else vouches for an address that the caller chose.
  if (request.connection_url && !is_url_listed) return {Basis::blocked, {}};
  if (request.is_explicit() && options.allows_explicit_requests)
    return {Basis::explicit_request, {"DELEGATION_ALLOW_EXPLICIT_REQUESTS=true"}};
  if (is_listed(options.agent_ids, target.candidate.agent_id))
    return {Basis::agent_allowlist, {"DELEGATION_ALLOWED_AGENT_IDS"}};
  if (is_listed(options.connection_ids, request.connection_id))
    return {Basis::connection_allowlist, {"DELEGATION_ALLOWED_CONNECTION_IDS"}};
  if (is_url_listed) return {Basis::url_allowlist, {"DELEGATION_ALLOWED_CONNECTION_URLS"}};
  return {Basis::blocked, {}};
}

Thresholds thresholds_for(const Options& options, const Scorecard& card) {
  return {options.enforces_scorecards, options.least_success_rate, options.least_attempts,
          !options.enforces_scorecards ||
              (card.attempts() >= options.least_attempts &&
               to_thousandths(card.rate_of_attempts()) >= options.least_success_rate)};
}

}  // namespace

bool is_listed(const std::vector<std::string>& allowlist, const std::optional<std::string>& value) {
  return value && std::ranges::count(allowlist, ascii_lower(*value), ascii_lower) > 0;
}

Policy judge(Context& context, const Target& target) {
  const Options options = Options::from(context.settings());
  const Candidate& candidate = target.candidate;
  Policy policy{.capability_family = target.request.family,
                .explicit_request = target.request.is_explicit(),
                .candidate_agent_id = candidate.agent_id,
                .candidate_name = candidate.name,
                .trust_level = candidate.trust_level,
                .minimum_trust_level = options.least_trust,
                .scorecard = scorecard_of(context, candidate.agent_id, candidate.capability_family),
                .connection_id = target.request.connection_id,
                .connection_url = target.connection_url,
                .checked_at = now()};
  policy.scorecard_thresholds = thresholds_for(options, policy.scorecard.value_or(Scorecard{}));
  std::tie(policy.basis, policy.matched_rules) = first_rule(options, target);
  if (policy.basis == Basis::blocked) return policy;
  if (candidate.trust_level < options.least_trust) {
    policy.basis = Basis::trust_threshold;
  } else if (!policy.scorecard_thresholds.allowed) {
    policy.basis = Basis::scorecard_threshold;
  } else {
    policy.allowed = true;
  }
  return policy;
}

std::string why_blocked(const Policy& policy) {
  if (policy.basis == Basis::trust_threshold) {
    return fmt::format(
        "The trust level of {} is {}, and DELEGATION_MIN_TRUST_LEVEL asks for {}. Choose another "
        "agent.",
        policy.candidate_agent_id, name_of(policy.trust_level),
        name_of(policy.minimum_trust_level));
  }
  if (policy.basis == Basis::scorecard_threshold) {
    return fmt::format("The scorecard of {} is below this server's minimum. Choose another agent.",
                       policy.candidate_agent_id);
  }
  return fmt::format("{} is not allowed on this server. Its operator can add it to {}.",
                     policy.connection_url ? "The agent's address" : policy.candidate_agent_id,
                     policy.connection_url ? "DELEGATION_ALLOWED_CONNECTION_URLS"
                                           : "DELEGATION_ALLOWED_AGENT_IDS");
}

}  // namespace homeroom::delegation
