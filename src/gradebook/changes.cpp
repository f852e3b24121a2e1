#include "gradebook/changes.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/text.hpp"
#include "store/queries.hpp"

namespace homeroom::gradebook {
namespace {

std::string_view sql(std::string_view name) { return store::query("gradebook/changes.sql", name); }

// Work that could not be fetched has no digest, and is told apart by its attempt.
std::string work_of(const SubmissionResult& result) {
  return result.work.value_or(
      fmt::format("attempt {}", result.canvas ? result.canvas->attempt : 0));
}

double points_of(const std::vector<CriterionResult>& criteria) {
  double sum = 0;
  for (const CriterionResult& each : criteria) sum += each.points.value_or(0);
  return sum;
}

// Without its criteria. A review that failed left the tests' results, and no score.
std::optional<double> tested_points(const SubmissionResult& result) {
  if (result.score) return *result.score - points_of(result.criteria);
  if (result.criteria.empty()) return std::nullopt;
  double sum = 0;
  for (const auto* list : {&result.tests, &result.rules}) {
    for (const TestResult& each : *list) sum += each.points;
  }
  return sum;
}

void judge(SubmissionResult& result, const Change& change) {
  const auto criterion =
      std::ranges::find(result.criteria, change.criterion, &CriterionResult::name);
  if (criterion == result.criteria.end()) return;
  if (!change.points) {
    criterion->reason = change.comment;
    return;
  }
  if (change.points > criterion->max_points) {
    return add_once(result.flags,
                    {fmt::format("Staff gave \"{}\" more than it is now worth.", criterion->name)});
  }
  // The model's words were for its own score.
  if (criterion->points != change.points && criterion->proposed) {
    criterion->reason.reset();
    criterion->evidence.clear();
  }
  criterion->points = change.points;
  if (change.comment) criterion->reason = change.comment;
  criterion->proposed.reset();
}

void apply(SubmissionResult& result, const std::vector<Change>& log) {
  using enum Change::Kind;
  result.version = std::ssize(log);
  const auto tested = tested_points(result);
  std::vector<std::string> seen_flags;
  std::vector<const Change*> sums;
  const Change* last_total = nullptr;
  bool has_any = false;
  for (const Change& change : log) {
    if (change.work != work_of(result)) continue;
    has_any = true;
    if (change.kind == criterion) judge(result, change);
    if (change.kind == comment)
      result.comment = change.comment->empty() ? Omittable<std::string>{} : *change.comment;
    if (change.kind == accept || change.kind == total) add_once(seen_flags, change.flags);
    if (change.kind == total) {
      last_total = &change;
      sums.clear();
    }
    if (change.kind == adjust || change.kind == total) sums.push_back(&change);
  }
  if (result.canvas && !log.empty() && log.front().work != work_of(result))
    result.flags.emplace_back(
        "Staff changed the result of an earlier attempt, and that does not carry over.");
  if (!has_any && result.status == Status::graded && !result.flags.empty())
    result.status = Status::needs_review;
  const bool is_judged = std::ranges::all_of(
      result.criteria, [](const auto& each) { return each.points && !each.proposed; });
  if (!has_any ||
      (result.status == Status::not_graded && last_total == nullptr && !(tested && is_judged)))
    return;

  double score = tested.value_or(0) + points_of(result.criteria);
  for (const Change* change : sums) {
    const double points = change->kind == total ? *change->points - score : *change->points;
    result.adjustments.push_back({rounded(points), *change->comment});
    score += points;
  }
  result.score = rounded(std::max(score, 0.0));
  result.reason.reset();
  const bool is_seen = std::ranges::all_of(
      result.flags, [&](const auto& flag) { return std::ranges::count(seen_flags, flag) > 0; });
  result.status =
      is_seen && (is_judged || last_total != nullptr) ? Status::graded : Status::needs_review;
}

}  // namespace

std::map<std::string, std::vector<Change>> changes_in(store::Database& database, const Run& run,
                                                      const std::optional<std::string>& only) {
  std::map<std::string, std::vector<Change>> logs;
  for (const store::Row& row : database.run(
           sql(only ? "log_of_one" : "log"),
           {{"owner_id", run.owner.id}, {"scope", run.scope}, {"only", only.value_or("")}}))
    logs[row.text("submission_id")].push_back(from_json_text<Change>(row.text("change")));
  return logs;
}

std::vector<Change> changes_with_typed_comments(store::Database& database, const Run& run) {
  std::vector<Change> changes;
  for (const store::Row& row :
       database.run(sql("with_typed_comments"), {{"owner_id", run.owner.id}, {"scope", run.scope}}))
    changes.push_back(from_json_text<Change>(row.text("change")));
  return changes;
}

void apply_staff_changes(store::Database& database, Run& run) {
  const auto logs =
      changes_in(database, run,
                 run.submissions.size() == 1 ? std::optional{run.submissions[0].id} : std::nullopt);
  for (SubmissionResult& result : run.submissions) {
    if (const auto log = logs.find(result.id); log != logs.end()) apply(result, log->second);
  }
}

Error stale_view_of(const SubmissionResult& result) {
  return {Code::wrong_state,
          {fmt::format("Someone has changed {} since you opened it, so your change was not made",
                       result.name.value_or(result.id)),
           "Look at it again."}};
}

void record_changes(store::Database& database, const Run& run, const SubmissionResult& result,
                    std::vector<Change> changes, const std::string& author) {
  database.transaction([&] {
    std::int64_t version = result.version;
    for (Change& change : changes) {
      change.author = author;
      change.changed_at = now();
      change.run_id = run.run_id;
      change.work = work_of(result);
      const auto added = database.run(sql("add"), {{"owner_id", run.owner.id},
                                                   {"scope", run.scope},
                                                   {"submission_id", result.id},
                                                   {"version", ++version},
                                                   {"change", stored_json(change)}});
      if (added.empty()) throw stale_view_of(result);
    }
  });
}

}  // namespace homeroom::gradebook
