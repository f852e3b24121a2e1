#include "interop/delegation/scorecards.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "store/queries.hpp"

namespace homeroom::delegation {
namespace {

std::string_view scorecards_sql(std::string_view name) {
  return store::query("interop/delegation/scorecards.sql", name);
}

// PostgreSQL cannot index a long text.
std::string key_of(const std::string& agent_id) {
  return std::string{prefix_of_bytes(agent_id, 500)};
}

double share(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

Scorecard scorecard_in(const store::Row& row) {
  Scorecard card{
      .agent_id = row.text("agent_id"),
      .capability_family = row.text("capability_family"),
      .success_count = row.integer("success_count"),
      .failure_count = row.integer("failure_count"),
      .blocked_count = row.integer("blocked_count"),
      .last_status = row.text("last_status"),
      .last_tool_name = row.text("last_tool_name"),
      .last_task_id = row.optional_text("last_task_id"),
      .last_step_id = row.text("last_step_id"),
      .updated_at = replace_all(rfc3339(*row.time("updated_at")).substr(0, 19), "T", " ")};
  card.total_count = card.attempts() + card.blocked_count;
  card.success_rate = to_thousandths(share(card.success_count, card.total_count));
  return card;
}

}  // namespace

// Adding zero turns -0 into 0.
double to_thousandths(double number) { return (std::round(number * 1000) / 1000) + 0.0; }

double Scorecard::rate_of_attempts() const { return share(success_count, attempts()); }

double Scorecard::bonus() const {
  return to_thousandths((rate_of_attempts() - 0.5) * 0.2 * std::min(share(attempts(), 10), 1.0));
}

std::vector<Scorecard> scorecards(Context& context, const std::optional<std::string>& family) {
  std::vector<Scorecard> cards;
  std::ranges::transform(
      context.database().run(scorecards_sql("list"),
                             {{"owner_id", context.owner().id}, {"family", family.value_or("")}}),
      std::back_inserter(cards), scorecard_in);
  return cards;
}

std::optional<Scorecard> scorecard_of(Context& context, const std::string& agent_id,
                                      const std::string& family) {
  const auto rows = context.database().run(
      scorecards_sql("find"),
      {{"owner_id", context.owner().id}, {"agent_id", key_of(agent_id)}, {"family", family}});
  return rows.empty() ? std::nullopt : std::optional{scorecard_in(rows[0])};
}

void add_score(Context& context, const Score& score) {
  using enum tasks::StepStatus;
  context.database().run(scorecards_sql("add"), {{"owner_id", context.owner().id},
                                                 {"agent_id", key_of(score.agent_id)},
                                                 {"family", score.family},
                                                 {"successes", score.status == completed ? 1 : 0},
                                                 {"failures", score.status == failed ? 1 : 0},
                                                 {"blocks", score.status == blocked ? 1 : 0},
                                                 {"status", name_of(score.status)},
                                                 {"tool_name", one_line(score.tool_name)},
                                                 {"task_id", store::or_null(score.task_id)},
                                                 {"step_id", score.step_id}});
}

}  // namespace homeroom::delegation
