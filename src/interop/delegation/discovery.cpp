#include "interop/delegation/discovery.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/assets.hpp"
#include "base/codec.hpp"
#include "base/text.hpp"

namespace homeroom::delegation {
namespace {

constexpr Seconds search_time{10};

std::vector<Candidate> catalogue() {
  auto all = from_json_text<std::vector<Candidate>>(asset("delegation/catalogue.json"));
  for (Candidate& each : all) {
    if (each.source == Source::built_in) {
      each.protocols = {"in_process"};
      each.trust_level = Trust::verified;
      each.ecosystem_signals = {"Part of Homeroom"};
      each.invocation = {.verified = true, .notes = "Runs on this server."};
    } else {
      each.protocols = {"oasf", "unknown_runtime"};
      each.trust_level = Trust::ecosystem_listed;
      each.ecosystem_signals = {"Listed in the AGNTCY ecosystem"};
      each.invocation.notes = "A name, not an endpoint: give a connection to call it.";
    }
  }
  return all;
}

bool mentions(const Candidate& candidate, const std::string& query) {
  std::vector<std::string> texts = candidate.capabilities;
  texts.insert(texts.end(), {candidate.agent_id, candidate.name, candidate.description});
  return std::ranges::any_of(texts,
                             [&](const auto& text) { return fold(text).contains(fold(query)); });
}

std::vector<Candidate> live_candidates(Context& context, const std::string& family,
                                       const smithery::Search& search) try {
  const auto service = smithery_service(context.settings(), search_time);
  if (!service) return {};
  std::vector<Candidate> found;
  for (const smithery::Server& server : smithery::search(context.http(), *service, search)) {
    found.push_back(
        {.agent_id =
             replace_all(replace_all(ascii_lower(server.qualified_name), "/", "-"), " ", "-"),
         .name = server.display_name.empty() ? server.qualified_name : server.display_name,
         .source = Source::smithery_search,
         .capability_family = family.empty() ? "general" : family,
         .capabilities = family.empty() ? std::vector<std::string>{} : std::vector{family},
         .protocols = {"mcp"},
         .trust_level = Trust::unverified,
         .description = server.description,
         .ecosystem_signals = {"Listed in Smithery's registry"},
         .invocation = {server.is_verified, server.url(), "Called through a Smithery connection.",
                        server.qualified_name},
         .ranking = {.popularity = std::min(std::log10(server.uses + 1) / 4, 1.0)}});
  }
  return found;
} catch (const Error& error) {
  context.progress()(notice("Live search added nothing. " + explain(error)));
  return {};
}

void score(Candidate& candidate, const std::string& family) {
  Ranking& ranking = candidate.ranking;
  ranking.capability_fit = family.empty() ? 0.6 : 1;
  ranking.source_bonus = candidate.source == Source::smithery_search ? 0.2 : 0.35;
  ranking.score = to_thousandths((0.65 * ranking.capability_fit) + ranking.source_bonus +
                                 (0.15 * ranking.popularity));
  ranking.popularity = to_thousandths(ranking.popularity);
  candidate.ranking_explanation = {.base_score = ranking.score,
                                   .final_score = ranking.score,
                                   .summary = "Ranked by fit, source and popularity."};
}

void apply_scorecard(Candidate& candidate, const Scorecard& card) {
  candidate.scorecard = card;
  candidate.ranking.scorecard_bonus = card.bonus();
  const double base = candidate.ranking.score;
  candidate.ranking.score = to_thousandths(base + card.bonus());
  candidate.ranking_explanation = {
      base, candidate.ranking.score, card.bonus(), true,
      fmt::format("Ranked by fit, source and popularity, then {:+} for {} of {} attempts that "
                  "succeeded.",
                  card.bonus(), card.success_count, card.attempts())};
}

// Equal scores keep their order.
void put_best_first(std::vector<Candidate>& candidates) {
  std::multimap<double, Candidate, std::greater<>> by_score;
  for (Candidate& each : candidates) by_score.emplace(double{each.ranking.score}, std::move(each));
  candidates.clear();
  for (auto& [score, each] : by_score) candidates.push_back(std::move(each));
}

}  // namespace

std::vector<Candidate> find_candidates(Context& context, const Search& search) {
  const std::string family = search.capability_family.value_or("");
  const std::string query{trim(search.query.value_or(""))};
  const std::int64_t limit = std::clamp<std::int64_t>(search.limit, 1, most_candidates);
  std::vector<Candidate> found = catalogue();
  std::erase_if(found, [&](const Candidate& each) {
    return (!family.empty() && each.capability_family != family) || !mentions(each, query);
  });
  if (search.include_live_results || Options::from(context.settings()).always_searches_live) {
    const std::string term = !query.empty()                ? query
                             : family == "identity_policy" ? "identity"
                             : !family.empty()             ? family
                                                           : "agent";
    for (Candidate& live : live_candidates(context, family, {term, limit, search.verified_only})) {
      // A stranger must not take the id of one that is listed or allowed.
      const auto has_id = [&](const std::vector<Candidate>& others) {
        return std::ranges::count(others, live.agent_id, &Candidate::agent_id) > 0;
      };
      if (!has_id(catalogue()) && !has_id(found)) found.push_back(std::move(live));
    }
  }
  for (Candidate& each : found) score(each, family);
  put_best_first(found);
  found.resize(std::min<std::size_t>(found.size(), limit));
  return found;
}

std::vector<Candidate> discover(Context& context, const Search& search) {
  std::vector<Candidate> found = find_candidates(context, search);
  for (Candidate& each : found) {
    if (const auto card = scorecard_of(context, each.agent_id, each.capability_family))
      apply_scorecard(each, *card);
  }
  put_best_first(found);
  return found;
}

}  // namespace homeroom::delegation
