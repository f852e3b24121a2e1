#include "interop/delegation/target.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace homeroom::delegation {
namespace {

Candidate stand_in(const Request& request, const std::string& id, Source source, Trust trust) {
  return {.agent_id = id,
          .name = id,
          .source = source,
          .capability_family = name_of(request.family),
          .capabilities = {name_of(request.family)},
          .protocols = {"mcp"},
          .trust_level = trust,
          .invocation = {.connection_url = request.connection_url}};
}

Candidate candidate_for(Context& context, const Request& request) {
  const char* family = name_of(request.family);
  const auto candidates =
      find_candidates(context, {family, {}, most_candidates, request.includes_live_results});
  if (!request.is_explicit()) return candidates.at(0);
  for (Candidate each : request.agent_id ? candidates : std::vector<Candidate>{}) {
    if (!one_of(fold(*request.agent_id), {fold(each.agent_id), fold(each.name)})) continue;
    if (!request.has_connection()) return each;
    // The caller's own connection is what will run, under whatever name.
    if (each.source == Source::built_in) break;
    each.trust_level = std::min(each.trust_level, Trust::explicit_request);
    return each;
  }
  if (!request.has_connection())
    return stand_in(request, fmt::format("unresolved-{}-agent", family), Source::fallback,
                    Trust::unknown);
  return stand_in(request,
                  request.agent_id.value_or(
                      request.connection_id.value_or(fmt::format("custom-{}-agent", family))),
                  Source::explicit_request, Trust::explicit_request);
}

}  // namespace

const char* step_id_of(Family family) {
  return family == Family::execution ? "execute_generated_project" : "validate_generated_project";
}

Target resolve(Context& context, const Request& request) {
  Target target{request, candidate_for(context, request), request.connection_id,
                request.connection_url};
  if (target.candidate.source == Source::built_in) return target;
  if (!request.has_connection()) target.connection_url = target.candidate.invocation.connection_url;
  if (!target.connection_id) target.connection_id = slug(target.candidate.agent_id);
  return target;
}

}  // namespace homeroom::delegation
