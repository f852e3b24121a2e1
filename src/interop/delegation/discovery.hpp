// Finds and ranks agents: those in the catalogue, and those in Smithery's registry.
#pragma once
#include "interop/delegation/options.hpp"
#include "interop/delegation/scorecards.hpp"

namespace homeroom::delegation {

enum class Source {
  seeded_agntcy_ecosystem,
  built_in,
  smithery_search,
  explicit_request,
  fallback
};
BOOST_DESCRIBE_ENUM(Source, seeded_agntcy_ecosystem, built_in, smithery_search, explicit_request,
                    fallback)

struct Invocation {
  bool verified = false;
  std::optional<std::string> connection_url;
  std::optional<std::string> notes;
  Omittable<std::string> qualified_name;
};
BOOST_DESCRIBE_STRUCT(Invocation, (), (verified, connection_url, notes, qualified_name))

struct Ranking {
  double capability_fit = 0;
  double source_bonus = 0;
  double popularity = 0;
  double score = 0;
  Omittable<double> scorecard_bonus;
};
BOOST_DESCRIBE_STRUCT(Ranking, (),
                      (capability_fit, source_bonus, popularity, score, scorecard_bonus))

struct RankingExplanation {
  double base_score = 0;
  double final_score = 0;
  double scorecard_bonus = 0;
  bool scorecard_applied = false;
  std::string summary;
};
BOOST_DESCRIBE_STRUCT(RankingExplanation, (),
                      (base_score, final_score, scorecard_bonus, scorecard_applied, summary))

struct Candidate {
  std::string agent_id;
  std::string name;
  Source source{};
  std::string capability_family;
  std::vector<std::string> capabilities;
  std::vector<std::string> protocols;
  Trust trust_level{};
  std::string description;
  std::vector<std::string> ecosystem_signals;
  Invocation invocation;
  Ranking ranking;
  RankingExplanation ranking_explanation;
  Omittable<Scorecard> scorecard;
};
BOOST_DESCRIBE_STRUCT(Candidate, (),
                      (agent_id, name, source, capability_family, capabilities, protocols,
                       trust_level, description, ecosystem_signals, invocation, ranking,
                       ranking_explanation, scorecard))

struct Search {
  std::optional<std::string> capability_family;
  std::optional<std::string> query;
  std::int64_t limit = 5;
  bool include_live_results = false;
  bool verified_only = false;
};
BOOST_DESCRIBE_STRUCT(Search, (),
                      (capability_family, query, limit, include_live_results, verified_only))

constexpr std::int64_t most_candidates = 20;

// Best first, before any scorecard counts.
std::vector<Candidate> find_candidates(Context& context, const Search& search);
// The same, in the order that the user's scorecards give.
std::vector<Candidate> discover(Context& context, const Search& search);

}  // namespace homeroom::delegation
