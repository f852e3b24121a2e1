#include "interop/delegation/options.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/text.hpp"
#include "core/credentials.hpp"

namespace homeroom::delegation {
namespace {

Trust read_least_trust(const Settings& settings) {
  const std::string typed = settings.text("DELEGATION_MIN_TRUST_LEVEL").value();
  Trust trust{};
  if (boost::describe::enum_from_string(ascii_lower(typed).c_str(), trust)) return trust;
  throw Error{Code::invalid_input,
              {compose("{DELEGATION_MIN_TRUST_LEVEL} is \"{}\", which is not a level", typed),
               compose("Use one of {}.", compact_json(codec::choices<Trust>()))}};
}

http::Endpoint smithery_endpoint(const Settings& settings, std::string_view setting) {
  if (!settings.get("SMITHERY_API_KEY")) return {service_url(*settings.text(setting), setting)};
  return endpoint_of({"Smithery", "SMITHERY_API_KEY", {setting}, "", service_url}, settings);
}

}  // namespace

Options Options::from(const Settings& settings) {
  return {.always_executes = settings.is_on("REMOTE_EXECUTION_ENABLED"),
          .always_evaluates = settings.is_on("REMOTE_EVALUATION_ENABLED"),
          .always_searches_live = settings.is_on("AGENT_DISCOVERY_ENABLE_SMITHERY"),
          .requires_allowlist = settings.is_on("DELEGATION_REQUIRE_ALLOWLIST"),
          .allows_explicit_requests = settings.is_on("DELEGATION_ALLOW_EXPLICIT_REQUESTS"),
          .agent_ids = settings.list("DELEGATION_ALLOWED_AGENT_IDS"),
          .connection_ids = settings.list("DELEGATION_ALLOWED_CONNECTION_IDS"),
          .connection_urls = settings.list("DELEGATION_ALLOWED_CONNECTION_URLS"),
          .least_trust = read_least_trust(settings),
          .enforces_scorecards = settings.is_on("DELEGATION_ENFORCE_SCORECARD_THRESHOLDS"),
          .least_success_rate = *settings.number("DELEGATION_MIN_SCORECARD_SUCCESS_RATE"),
          .least_attempts =
              static_cast<std::int64_t>(*settings.count("DELEGATION_MIN_SCORECARD_TOTAL_COUNT")),
          .step_time = Seconds{*settings.number("HOMEROOM_DELEGATION_SECONDS")}};
}

std::optional<smithery::Service> smithery_service(const Settings& settings, Seconds time) {
  if (!settings.find({"SMITHERY_API_KEY", "SMITHERY_BASE_URL"})) return std::nullopt;
  return smithery::Service{smithery_endpoint(settings, "SMITHERY_BASE_URL"),
                           smithery_endpoint(settings, "SMITHERY_CONNECT_BASE_URL"),
                           settings.get("SMITHERY_NAMESPACE"),
                           {.deadline = deadline_after(time)}};
}

}  // namespace homeroom::delegation
