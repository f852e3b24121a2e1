#include "staff/reviewing.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "core/wording.hpp"
#include "gradebook/report/statistics.hpp"
#include "grading/spec/formats.hpp"

namespace homeroom::staff {
namespace {

using gradebook::Change;
using gradebook::Run;
using grading::CriterionResult;
using grading::Status;
using grading::SubmissionResult;

constexpr std::size_t most_used_comments = 50;

std::string author_of(const Context& context) {
  const auto& account = context.identity().account;
  return account ? fmt::format("{} ({})", account->name, account->canvas_user_id)
                 : context.settings().get("USER").value_or("the operator");
}

Run run_with(Context& context, const SubmissionChoice& choice) {
  return gradebook::read_run(context.database(), context.owner(), choice.run_id,
                             choice.submission_id);
}

[[noreturn]] void refuse(const Message& cause, const Message& remedy) {
  throw Error{Code::usage, {cause, remedy}};
}

std::vector<UsedComment> used_in(const std::vector<Change>& changes) {
  std::map<std::pair<std::optional<std::string>, std::string>, std::int64_t> uses;
  for (const Change& each : changes) {
    const bool is_comment =
        each.kind == Change::Kind::criterion || each.kind == Change::Kind::comment;
    if (is_comment && !each.comment->empty()) ++uses[{each.criterion, *each.comment}];
  }
  std::vector<UsedComment> used;
  used.reserve(uses.size());
  for (const auto& [key, count] : uses) used.push_back({key.first, key.second, count});
  std::ranges::sort(used, {}, [](const UsedComment& each) {
    return std::tuple{-each.uses, each.comment, each.criterion};
  });
  used.resize(std::min(used.size(), most_used_comments));
  return used;
}

Change judgement(const Run& run, const SubmissionResult& result, const Edit& edit) {
  const auto criterion = std::ranges::find(result.criteria, fold(*edit.criterion),
                                           [](const auto& each) { return fold(each.name); });
  if (criterion == result.criteria.end())
    refuse(fmt::format("No criterion is named \"{}\"", one_line(*edit.criterion)),
           "Use a name that the submission shows.");
  if (edit.level && edit.points) refuse("Both points and a level were given", "Leave one out.");
  std::optional<double> points = edit.points ? edit.points : criterion->points;
  if (edit.level) {
    const auto defined = std::ranges::find(run.rubric, criterion->name, &grading::Criterion::name);
    if (defined == run.rubric.end() || edit.level < 1 || edit.level > std::ssize(defined->levels))
      refuse(fmt::format("\"{}\" has no level {}", criterion->name, *edit.level),
             "Give one that the rubric lists, or points.");
    points = defined->levels[*edit.level - 1].points;
  }
  const auto comment = edit.comment ? std::optional{printable(trim(*edit.comment))} : std::nullopt;
  if (!points && comment) return {Change::Kind::criterion, criterion->name, {}, comment};
  if (!(points >= 0 && points <= criterion->max_points))
    refuse(compose("\"{}\" takes from 0 to {} points", criterion->name,
                   gradebook::points_text(criterion->max_points)),
           "Give points in that range; {homeroom adjust} adds more.");
  return {Change::Kind::criterion, criterion->name, grading::rounded(*points), comment};
}

// The model's scores become the staff's, so that no later reply can change them.
void add_acceptance(const SubmissionResult& result, std::vector<Change>& changes) {
  for (const CriterionResult& each : result.criteria) {
    if (!changes.empty() && changes[0].criterion == each.name && changes[0].points) continue;
    if (!each.points)
      refuse(fmt::format("\"{}\" has no score yet", each.name), "Give it one, then accept.");
    if (each.proposed)
      changes.push_back({.kind = Change::Kind::criterion,
                         .criterion = each.name,
                         .points = each.points,
                         .comment = each.reason,
                         .is_models = true});
  }
  if (result.status == Status::not_graded && result.criteria.empty())
    refuse(result.id + " was not graded, so there is nothing to accept",
           "Grade it again, or set its score with {homeroom adjust --score}.");
  changes.push_back({.kind = Change::Kind::accept, .flags = result.flags});
}

}  // namespace

Opened open_submission(Context& context, const SubmissionChoice& choice) {
  const Run run = run_with(context, choice);
  const SubmissionResult& result = run.submissions.front();
  auto logs = gradebook::changes_in(context.database(), run, result.id);
  Opened opened{
      run.run_id,      result,
      run.rubric,      gradebook::files_of(context.database(), run, result),
      logs[result.id], used_in(gradebook::changes_with_typed_comments(context.database(), run))};

  gradebook::cite_kept_files(opened.files, opened.submission.criteria);
  return opened;
}

Opened edit_submission(Context& context, const Edit& edit) {
  const Run run = run_with(context, edit);
  const SubmissionResult& result = run.submissions.front();
  if (edit.version != result.version) throw gradebook::stale_view_of(result);
  std::vector<Change> changes;
  if (edit.criterion) {
    changes.push_back(judgement(run, result, edit));
  } else if (edit.points || edit.level) {
    refuse("Points need a criterion", "Name one, or adjust the total instead.");
  } else if (edit.comment) {
    changes.push_back({.kind = Change::Kind::comment, .comment = printable(trim(*edit.comment))});
  }
  if (edit.accept) add_acceptance(result, changes);
  if (changes.empty())
    refuse("Nothing was to be changed", "Give a criterion, a comment or accept.");
  gradebook::record_changes(context.database(), run, result, std::move(changes),
                            author_of(context));
  return open_submission(context, edit);
}

Opened adjust_submission(Context& context, const Adjusting& adjusting) {
  if (adjusting.points.has_value() == adjusting.score.has_value() ||
      trim(adjusting.reason).empty() || adjusting.submission_id.empty())
    refuse("adjust needs a run, a submission, a reason, and either {--points} or {--score}",
           "{?terminal}Run it as {homeroom adjust RUN_ID ID --points N --reason TEXT}.");
  const Run run = run_with(context, adjusting);
  const SubmissionResult& result = run.submissions.front();
  if (adjusting.version.value_or(result.version) != result.version)
    throw gradebook::stale_view_of(result);
  if (!adjusting.score && !result.score)
    refuse(result.id + " was not graded, so it has no score to add to",
           "Grade it again, or set one with {--score}.");
  const double score = adjusting.score ? *adjusting.score : *result.score + *adjusting.points;
  if (score < 0 || score > grading::most_points)
    refuse(fmt::format("That would make the score {}", gradebook::points_text(score)),
           "Keep the total at 0 or above; an amount to add may be negative.");
  gradebook::record_changes(
      context.database(), run, result,
      {{.kind = adjusting.score ? Change::Kind::total : Change::Kind::adjust,
        .points = adjusting.score ? adjusting.score : adjusting.points,
        .comment = printable(trim(adjusting.reason)),
        .flags = adjusting.score ? result.flags : std::vector<std::string>{}}},
      author_of(context));
  return open_submission(context, adjusting);
}

bool is_unflagged_proposal(const SubmissionResult& result) {
  return result.status == Status::needs_review && result.flags.empty() &&
         std::ranges::all_of(result.criteria,
                             [](const auto& each) { return each.points.has_value(); });
}

std::vector<std::string> accept_unflagged(Context& context, const Run& run) {
  std::vector<std::string> accepted;
  context.database().transaction([&] {
    for (const SubmissionResult& result : run.submissions) {
      if (!is_unflagged_proposal(result)) continue;
      std::vector<Change> changes;
      add_acceptance(result, changes);
      gradebook::record_changes(context.database(), run, result, std::move(changes),
                                author_of(context));
      accepted.push_back(result.id);
    }
  });
  return accepted;
}

}  // namespace homeroom::staff
