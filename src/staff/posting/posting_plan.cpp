#include "staff/posting/posting_plan.hpp"

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "gradebook/report/feedback_text.hpp"

namespace homeroom::staff {
namespace {

using canvas::Id;
using gradebook::SubmissionResult;

Id user_of(const SubmissionResult& result) { return parse_number<Id>(result.id).value_or(0); }

bool is_among(const std::vector<Id>& ids, Id id) { return std::ranges::count(ids, id) > 0; }

const Posting* latest_to(const PostingState& state, Id member, const SubmissionResult& result) {
  if (const auto own = state.latest.find(member); own != state.latest.end()) return &own->second;
  const auto shared = state.latest.find(user_of(result));
  return shared != state.latest.end() && !shared->second.submission_id ? &shared->second : nullptr;
}

CanvasGrade grade_in_canvas(const PostingState& state, Id member, const SubmissionResult& result) {
  return {state.current.at(member), latest_to(state, member, result), state.rules()};
}

// Those who handed the work in, or for an undo were given its grade. The submission's own is first.
std::vector<Id> authors_of(const PostingState& state, const SubmissionResult& result) {
  const Id id = user_of(result);
  std::vector authors{id};
  const auto add = [&](Id other) {
    if (state.current.contains(other) && !is_among(authors, other)) authors.push_back(other);
  };
  if (!state.rules().group_category_id || !state.current.contains(id)) return authors;
  if (result.canvas) std::ranges::for_each(result.canvas->members, add);
  const Id group = state.current.at(id).group.id;
  if (!result.canvas && state.rules().grades_groups() && group != 0) {
    for (const auto& [other, each] : state.current) {
      if (each.group.id == group) add(other);
    }
  }
  if (!state.request.undo) return authors;
  for (const Id other : state.posted_to) {
    if (state.latest.at(other).submission_id == result.id) add(other);
  }
  return authors;
}

bool has_newer_attempt(const PostingState& state, const Job& job) {
  const SubmissionResult& result = *job.result;
  const canvas::Submission& current = state.current.at(user_of(result));
  // A member who has since handed in with another group.
  if (std::ranges::any_of(job.members, [&](Id id) {
        const canvas::Submission& member = state.current.at(id);
        return member.submitted_at && member.group.id != current.group.id;
      }))
    return true;
  if (result.canvas) return current.attempt > result.canvas->latest_attempt;
  // A zip says only which files it held.
  if (!result.attachment_ids) return current.attempt > 1;
  return current.attachments.empty() ||
         std::ranges::any_of(current.attachments, [&](const canvas::Attachment& each) {
           return std::ranges::count(*result.attachment_ids, std::to_string(each.id)) == 0;
         });
}

// Empty unless there is nothing that could be sent.
std::optional<Message> obstacle_to(const PostingState& state, const SubmissionResult& result,
                                   Id id) {
  if (!state.current.contains(id)) return "Canvas does not list this student for the assignment.";
  if (state.current.at(id).excused) return "Excused in Canvas.";
  if (state.in_closed_period.contains(id)) return "The student's grading period is closed.";
  if (state.request.undo) {
    const Posting* latest = latest_to(state, id, result);
    if (latest != nullptr && latest->run_id == state.run.run_id) return std::nullopt;
    if (latest == nullptr) return "This run has posted no grade for it.";
    if (state.posted_to.contains(id))
      return compose("The later run {} has posted over it. Undo that one first.", latest->run_id);
    return compose("This run has posted no grade for it, but run {} has.", latest->run_id);
  }
  if (result.status != gradebook::Status::graded)
    return result.status == gradebook::Status::not_graded ? "It is not graded."
           : result.zero_cause ? "It needs review, since it earned nothing from the tests."
                               : "It needs review.";
  const double most = out_of(state.run, result, state.rules());
  if (!is_same_score(most, result.max_score) && (!result.is_score_stated || result.score > most))
    return compose(
        "The autograder seems to be out of {}, and Canvas's assignment is out of {}. Grade again "
        "with {--total}, and the scores will be scaled.",
        gradebook::points_text(result.max_score), gradebook::points_text(most));
  if (state.rules().grading_type == "pass_fail" && result.score > 0 && result.score < most)
    return "The assignment takes only zero or full points. Choose with {homeroom adjust --score}.";
  return std::nullopt;
}

// Canvas gives the grade to the group as it is today, so each of those must be meant to get it.
std::optional<Message> take_group(const PostingState& state, const std::vector<Id>& authors,
                                  Job& job) {
  const auto group = state.groups.find(job.members[0]);
  if (group == state.groups.end()) return std::nullopt;
  std::optional<Message> obstacle;
  for (const Id id : group->second) {
    const auto held = state.current.find(id);
    if (id == job.members[0]) continue;
    const bool is_newcomer = held != state.current.end() && !is_among(authors, id) &&
                             !held->second.submitted_at && !state.request.undo &&
                             !state.in_closed_period.contains(id);
    if (held == state.current.end()) {
      obstacle = compose(
          "Canvas would also grade user {}, who is in the group but not in your list. Have a "
          "teacher who sees every section post it, or take them out of the group.",
          id);
    } else if (held->second.excused) {
      job.is_whole_group = false;
    } else if (is_newcomer ? state.request.overwrite
                           : is_among(authors, id) && !obstacle_to(state, *job.result, id)) {
      job.members.push_back(id);
    } else if (!is_newcomer) {
      obstacle = compose(
          "Canvas would also change the grade of user {}, who is now in the group. Have the "
          "assignment grade its students individually, and try again.",
          id);

    } else if (!obstacle) {
      obstacle = compose(
          "User {} joined the group after it handed in, and Canvas would grade them too. "
          "{--overwrite} allows that.",
          id);
    }
  }
  if (obstacle) std::erase_if(job.members, [&](Id id) { return !is_among(authors, id); });
  return obstacle;
}

std::string basis_of(const SubmissionResult& result) {
  Sha256 hash;
  hash.add_field(result.contents.value_or(result.work_or_number()));
  hash.add_field(gradebook::staff_text(result));
  for (const gradebook::CriterionResult& each : result.criteria)
    hash.add_field(gradebook::points_text(each.points.value_or(-1)));
  return hash.hex();
}

void plan_post(const PostingState& state, Job& job) {
  const SubmissionResult& result = *job.result;
  const std::string basis = basis_of(result);
  const Posting* before = latest_to(state, job.members[0], result);
  GradeEntry whole = entry_for(state.run, result, state.rules(),
                               before != nullptr && !before->sent.comment.empty());
  // A rubric or a late status would reach an excused member too, and may end their excuse.
  if (!job.is_whole_group) whole.rubric.clear();
  // Canvas replaces each member's whole assessment, so the rows that are not ours are sent back.
  for (const Id id : whole.rubric.empty() ? std::vector<Id>{} : job.members) {
    const json::object& held = state.current.at(id).rubric_assessment;
    for (const auto& row : held) {
      if (!has_same_row(held, {}, row.key())) whole.rubric.insert(row);
    }
  }
  if (state.request.waive_late_penalty && job.is_whole_group &&
      std::ranges::any_of(job.members, [&](Id id) { return state.current.at(id).late; }))
    whole.late = canvas::LateStatus{"none"};

  // A regrade that changes no grade sends nothing, though the tests may word things differently.
  // What staff have since deleted or reworded in Canvas is then not put back either.
  const bool was_sent = std::ranges::all_of(job.members, [&](Id id) {
    const Posting* latest = latest_to(state, id, result);
    return latest != nullptr && latest->on_the_way.empty() &&
           (latest->basis == basis || latest->sent.comment == whole.comment) &&
           is_same_score(latest->sent.score, whole.score) &&
           (whole.rubric.empty() || !latest->sent.rubric.empty());
  });
  job.entry = whole;
  if (was_sent && !state.request.overwrite)
    job.entry = {.score = whole.score, .verdict = whole.verdict, .late = whole.late};
  for (const Id id : job.members) {
    Posting& posting = job.postings[id] =
        grade_in_canvas(state, id, result).record_of_post(job.entry, state.run.run_id);
    posting.sent.comment = whole.comment;
    posting.basis = basis;
    posting.submission_id = result.id;
  }
}

bool is_same_entry(const GradeEntry& one, const GradeEntry& other) {
  const auto has_row = [&](const auto& row) {
    return has_same_row(one.rubric, other.rubric, row.key());
  };
  return is_same_score(one.score, other.score) &&
         one.verdict.value_or("") == other.verdict.value_or("") &&
         std::ranges::all_of(one.rubric, has_row) && std::ranges::all_of(other.rubric, has_row) &&
         one.late.value_or(canvas::LateStatus{}).status ==
             other.late.value_or(canvas::LateStatus{}).status;
}

// Says why, if Canvas cannot be put back as it was.
std::optional<Message> plan_undo(const PostingState& state, Job& job) {
  std::vector<GradeEntry> entries;
  std::vector<std::string> scores;
  bool needs_rubric = false;
  for (const Id id : job.members) {
    const CanvasGrade grade = grade_in_canvas(state, id, *job.result);
    const GradeEntry& entry = entries.emplace_back(grade.entry_to_restore());
    job.postings[id] = grade.record_of_undo(entry);
    needs_rubric |= !has_rubric(state.current.at(id), entry);
    scores.push_back(fmt::format("{} for user {}",
                                 entry.score ? gradebook::points_text(*entry.score) : "none", id));
  }
  for (GradeEntry& each : entries) {
    if (!needs_rubric) each.rubric.clear();
  }
  job.entry = entries[0];
  if ((job.is_whole_group || (!needs_rubric && !job.entry.late)) &&
      std::ranges::all_of(entries, [&](auto& each) { return is_same_entry(each, job.entry); }))
    return std::nullopt;
  return compose(
      "Canvas gives a group one grade, rubric and late status, and those of its members differed. "
      "Their grades were {}. "
      "Have the assignment grade its students individually, and undo again.",
      join(scores, ", "));
}

Job plan_for(const PostingState& state, const SubmissionResult& result,
             const std::vector<Id>& authors, Id id) {
  Job job{&result, {id}};
  if (const auto newer = state.superseded.find(result.id); newer != state.superseded.end()) {
    job.reason =
        compose("The newer run {} has graded it differently. Post that one.", newer->second);
    job.is_conflict = true;
    return job;
  }
  job.reason = obstacle_to(state, result, id);
  if (job.reason) return job;

  job.reason = take_group(state, authors, job);
  if (!job.reason && state.request.undo) job.reason = plan_undo(state, job);
  if (!job.reason && !state.request.undo) plan_post(state, job);
  if (!job.reason) job.reason = conflict_of(state, job);
  job.is_conflict = job.reason.has_value();
  if (job.reason) return job;
  job.requests = requests_for(state, job);
  job.action = job.requests.empty() ? PostedGrade::Action::unchanged : PostedGrade::Action::post;
  return job;
}

}  // namespace

std::optional<Message> conflict_of(const PostingState& state, const Job& job) {
  if (!state.request.undo && has_newer_attempt(state, job))
    return job.result->canvas || job.result->attachment_ids
               ? "There is a newer attempt. Grade again."
               : "There may be a newer attempt than the zip holds. Grade again, straight from "
                 "Canvas.";
  if (state.request.overwrite) return std::nullopt;
  for (const Id id : job.members) {
    const canvas::Submission& current = state.current.at(id);
    const CanvasGrade grade = grade_in_canvas(state, id, *job.result);
    const std::string whose = job.members.size() > 1 ? fmt::format(" of user {}", id) : "";
    if (!grade.is_our_score() && !has_grade(current, job.entry) &&
        !state.late_policy.gave_grade(current, state.rules())) {
      const auto score = current.raw_score();
      return compose("Someone has changed the grade{} in Canvas to {}. {--overwrite} replaces it.",
                     whose,
                     job.entry.verdict ? one_line(current.grade.value_or("none"))
                     : score           ? gradebook::points_text(*score)
                                       : "none");
    }
    if (const auto row = grade.row_in_the_way(job.entry))
      return compose(
          "Someone has marked \"{}\" in the rubric{} in Canvas. {--overwrite} replaces that.", *row,
          whose);
  }
  return std::nullopt;
}

std::vector<GradeRequest> requests_for(const PostingState& state, const Job& job) {
  std::vector<const canvas::Submission*> members;
  members.reserve(job.members.size());
  for (const Id id : job.members) members.push_back(&state.current.at(id));
  const auto& pulled = job.result->canvas;
  const bool is_earlier = pulled && pulled->attempt < pulled->latest_attempt;
  return requests_for(job.entry, state.rules(), members, job.is_whole_group,
                      is_earlier ? pulled->attempt : members[0]->attempt);
}

std::vector<Job> plan(const PostingState& state, const SubmissionResult& result) {
  const std::vector<Id> authors = authors_of(state, result);
  std::vector<Job> jobs;
  for (const Id id : authors) {
    if (std::ranges::none_of(jobs, [&](const Job& job) { return is_among(job.members, id); }))
      jobs.push_back(plan_for(state, result, authors, id));
  }
  return jobs;
}

}  // namespace homeroom::staff
