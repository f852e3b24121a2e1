#include "staff/posting/posting_plan.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "gradebook/report/feedback_text.hpp"
#include "gradebook/report/statistics.hpp"

namespace homeroom::staff {
namespace {

using Action = PostedGrade::Action;
using gradebook::SubmissionResult;

std::vector<canvas::Id> members_of(const PostingState& state, canvas::Id id) {
  std::vector<canvas::Id> members{id};
  const canvas::Id group = state.rules().grades_groups() ? state.current.at(id).group.id : 0;
  if (group == 0) return members;
  for (const auto& [other, each] : state.current) {
    if (other != id && each.group.id == group && !each.excused) members.push_back(other);
  }
  return members;
}

bool has_newer_attempt(const SubmissionResult& result, const canvas::Submission& current) {
  if (result.canvas) return current.attempt > result.canvas->latest_attempt;
  // A zip says only which files it held.
  if (!result.attachment_ids) return current.attempt > 1;
  return current.attachments.empty() ||
         std::ranges::any_of(current.attachments, [&](const canvas::Attachment& each) {
           return std::ranges::count(*result.attachment_ids, std::to_string(each.id)) == 0;
         });
}

bool is_someone_elses(const PostingState& state, const Job& job, std::optional<double> score) {
  std::vector<std::optional<double>> known{job.entry.score};
  const auto latest = state.latest.find(job.line.id);
  const auto& pulled = job.result->canvas;
  if (latest == state.latest.end() || (pulled && pulled->attempt > latest->second.attempt))
    known.push_back(pulled ? pulled->score : std::nullopt);
  if (latest != state.latest.end()) {
    known.push_back(latest->second.sent.score);
    std::ranges::transform(latest->second.on_the_way, std::back_inserter(known), &Held::score);
  }
  return std::ranges::none_of(known, [&](auto each) { return is_same_score(each, score); });
}

// Empty unless there is nothing that could be sent.
std::optional<Message> obstacle_to(const PostingState& state, const SubmissionResult& result,
                                   canvas::Id id) {
  if (!state.current.contains(id)) return "Canvas does not list this student for the assignment.";
  if (state.current.at(id).excused) return "Excused in Canvas.";
  if (state.request.undo) {
    if (!state.own.contains(result.id)) return "This run has posted no grade for it.";
    if (state.latest.at(result.id).run_id != state.run.run_id)
      return "A later run has posted over it. Undo that one first.";
  } else if (result.status != gradebook::Status::graded) {
    return result.status == gradebook::Status::needs_review ? "It needs review."
                                                            : "It is not graded.";
  } else if (state.rules().grading_type == "pass_fail" && result.score > 0 &&
             result.score < result.max_score) {
    return "The assignment takes only zero or full points. Choose with {homeroom adjust --score}.";
  }
  return std::nullopt;
}

std::string basis_of(const SubmissionResult& result) {
  Sha256 hash;
  hash.add_field(result.contents.value_or(result.work_or_number()));
  hash.add_field(gradebook::staff_text(result));
  for (const gradebook::CriterionResult& each : result.criteria)
    hash.add_field(gradebook::points_text(each.points.value_or(-1)));
  return hash.hex();
}

GradeEntry entry_to_restore(const Posting& posting, const canvas::Submission& current) {
  GradeEntry entry{.score = posting.earlier.score, .verdict = posting.earlier.verdict};
  if (posting.sent.rubric.empty()) return entry;
  entry.rubric = current.rubric_assessment;
  for (const auto& [id, rated] : posting.sent.rubric)
    entry.rubric[id] =
        posting.earlier.rubric.contains(id) ? posting.earlier.rubric.at(id) : json::object{};
  return entry;
}

}  // namespace

std::optional<Message> conflict_of(const PostingState& state, const Job& job) {
  if (!state.request.undo && has_newer_attempt(*job.result, state.current.at(job.members[0])))
    return job.result->canvas || job.result->attachment_ids
               ? "There is a newer attempt. Grade again."
               : "There may be a newer attempt than the zip holds. Grade again, straight from "
                 "Canvas.";
  for (const canvas::Id member :
       state.request.overwrite ? std::vector<canvas::Id>{} : job.members) {
    const auto score = state.current.at(member).raw_score();
    if (const auto& held = state.current.at(member).grade; job.entry.verdict && held &&
                                                           held != *job.entry.verdict &&
                                                           !state.latest.contains(job.line.id))
      return compose("Someone has marked it {} in Canvas. {--overwrite} replaces that.",
                     one_line(*held));
    if (is_someone_elses(state, job, score))
      return compose("Someone has changed the grade in Canvas to {}. {--overwrite} replaces it.",
                     score ? gradebook::points_text(*score) : "none");
  }
  return std::nullopt;
}

Job plan(const PostingState& state, const SubmissionResult& result) {
  Job job{&result, {result.id, result.name, Action::skip}};
  const canvas::Id id = parse_number<canvas::Id>(result.id).value_or(0);
  if (state.current.contains(id))
    job.line.before = job.line.score = state.current.at(id).raw_score();
  if (const auto newer = state.superseded.find(result.id); newer != state.superseded.end()) {
    job.line.reason =
        compose("The newer run {} has graded it differently. Post that one.", newer->second);
    job.line.is_conflict = true;
    return job;
  }
  job.line.reason = obstacle_to(state, result, id);
  if (job.line.reason) return job;

  const canvas::Submission& current = state.current.at(id);
  job.members = members_of(state, id);
  job.entry = state.request.undo ? entry_to_restore(state.own.at(result.id), current)
                                 : entry_for(state.run, result, state.rules(), current);
  job.line.reason = conflict_of(state, job);
  job.line.is_conflict = job.line.reason.has_value();
  if (job.line.reason) return job;

  job.posting = {state.run.run_id,
                 result.canvas ? result.canvas->attempt : current.attempt,
                 state.own.contains(result.id) ? state.own.at(result.id).earlier
                                               : entry_held(current, state.rules()),
                 state.request.undo ? state.own.at(result.id).sent : job.entry,
                 {Held{current.raw_score()}}};
  job.posting.basis = basis_of(result);
  if (const auto total = rubric_total(job.entry, state.rules()))
    job.posting.on_the_way.push_back({total});
  // A regrade that changes no grade sends nothing, though the tests may word things differently.
  // And
  // what staff have since deleted or reworded in Canvas is not put back.
  const auto latest = state.latest.find(result.id);
  if (latest != state.latest.end() && latest->second.on_the_way.empty() && !state.request.undo &&
      !state.request.overwrite &&
      (latest->second.basis == job.posting.basis ||
       latest->second.sent.comment == job.entry.comment) &&
      is_same_score(latest->second.sent.score, job.entry.score) &&
      !latest->second.sent.rubric.empty() == !job.entry.rubric.empty())
    job.entry = {.score = job.entry.score, .verdict = job.entry.verdict};
  job.requests = requests_for(job.entry, state.rules(), current, job.posting.attempt);
  job.line.action = job.requests.empty() ? Action::unchanged : Action::post;
  job.line.score = job.entry.score;
  job.line.has_rubric = !job.entry.rubric.empty();
  if (!has_comment(current, job.entry)) job.line.comment = job.entry.comment;
  return job;
}

std::vector<canvas::Id> unreleased(const PostingState& state, const std::vector<Job>& jobs) {
  std::vector<canvas::Id> ids;
  for (const Job& job : jobs) {
    if (job.line.action == Action::skip || job.line.action == Action::failed) continue;
    std::ranges::copy_if(job.members, std::back_inserter(ids),
                         [&](canvas::Id id) { return !state.current.at(id).posted_at; });
  }
  return ids;
}

Posted preview(const PostingState& state, const std::vector<Job>& jobs) {
  const bool is_held = state.rules().post_manually || state.rules().anonymous_grading;
  Posted report{.assignment_name = state.rules().name,
                .points_possible = state.rules().points_possible,
                .students_see = is_held && !state.request.release ? Posted::Sight::after_release
                                                                  : Posted::Sight::now,
                .to_release = is_held && state.request.release && !state.request.undo
                                  ? std::ssize(unreleased(state, jobs))
                                  : 0};
  std::ranges::transform(jobs, std::back_inserter(report.grades), &Job::line);
  report.digest = sha256_hex(compact_json(to_json(report))).substr(0, 16);
  const auto any = [&](auto is_so) {
    return std::ranges::any_of(
        jobs, [&](const Job& job) { return job.line.action == Action::post && is_so(job); });
  };
  if (is_held &&
      any([&](const Job& job) { return state.current.at(job.members[0]).posted_at.has_value(); }))
    report.warnings.emplace_back(
        "Some of these were released before, and those students will see the change at once.");
  if (state.request.undo) {
    report.warnings.emplace_back("Comments that were posted stay in Canvas.");
    return report;
  }
  const bool expects_rubric =
      !state.rules().rubric.empty() ||
      std::ranges::any_of(state.run.rubric, [](const auto& each) { return !each.id.empty(); });
  if (const auto names = unmatched_criteria(state.run, state.rules());
      !names.empty() && expects_rubric)
    report.warnings.push_back(
        fmt::format("Canvas's rubric has no row for {}; the points still count in the grade.",
                    join(names, ", ")));
  if (any([](const Job& job) { return job.requests.size() > 1; }))
    report.warnings.emplace_back(
        "The rubric is used for grading, but its total is not the whole score. The grade is set "
        "after it; saving the rubric again in SpeedGrader would replace the grade.");
  if (any([](const Job& job) { return job.result->late == true; }))
    report.warnings.emplace_back(
        "Some work is late. These scores are before any penalty, which Canvas applies by the "
        "course's policy.");
  return report;
}

}  // namespace homeroom::staff
