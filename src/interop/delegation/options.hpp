// The operator's settings for handing work to other agents.
#pragma once
#include "base/described.hpp"
#include "base/settings.hpp"
#include "services/smithery/client.hpp"

namespace homeroom::delegation {

// Lowest first.
enum class Trust {
  unknown,
  unverified,
  explicit_request,
  ecosystem_listed,
  test,
  verified_profile,
  verified
};
BOOST_DESCRIBE_ENUM(Trust, unknown, unverified, explicit_request, ecosystem_listed, test,
                    verified_profile, verified)

struct Options {
  bool always_executes;
  bool always_evaluates;
  bool always_searches_live;
  bool requires_allowlist;
  bool allows_explicit_requests;
  std::vector<std::string> agent_ids;
  std::vector<std::string> connection_ids;
  std::vector<std::string> connection_urls;
  Trust least_trust;
  bool enforces_scorecards;
  double least_success_rate;
  std::int64_t least_attempts;
  Seconds step_time;

  // Throws if any is mistyped.
  static Options from(const Settings& settings);
};

// Empty if neither its key nor its address is set.
std::optional<smithery::Service> smithery_service(const Settings& settings, Seconds time);

}  // namespace homeroom::delegation
