#include "staff/posting/grade_entry.hpp"

#include <fmt/format.h>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "gradebook/report/feedback_text.hpp"
#include "staff/comment_once.hpp"

namespace homeroom::staff {
namespace {

using gradebook::scaled;

std::optional<double> points_at(const json::value& rated) { return number_at(rated, "/points"); }

const canvas::Criterion* row_for(const std::string& name, const gradebook::Run& run,
                                 const canvas::Assignment& assignment) {
  const auto ours = std::ranges::find(run.rubric, name, &grading::Criterion::name);
  const std::string id = ours != run.rubric.end() ? ours->id : "";
  const auto row = std::ranges::find_if(assignment.rubric, [&](const canvas::Criterion& each) {
    return id.empty() ? fold(each.description) == fold(name) : each.id == id;
  });
  return row != assignment.rubric.end() ? &*row : nullptr;
}

json::object assessment_of(const gradebook::Run& run, const gradebook::SubmissionResult& result,
                           const canvas::Assignment& assignment) {
  json::object assessment;
  for (const gradebook::CriterionResult& each : result.criteria) {
    const canvas::Criterion* row = row_for(each.name, run, assignment);
    if (row == nullptr || !each.points || each.proposed) continue;
    const double points = scaled(*each.points, each.max_points, row->points);
    json::object rated{{"points", points}, {"comments", each.reason.value_or("")}};
    for (const canvas::Rating& rating : row->ratings) {
      if (is_same_score(rating.points, points)) rated["rating_id"] = rating.id;
    }
    assessment[row->id] = std::move(rated);
  }
  return assessment;
}

bool is_unscored(const canvas::Assignment& assignment) {
  return assignment.grading_type == "pass_fail" && assignment.points_possible.value_or(0) == 0;
}

void add_rubric(Form& fields, const json::object& rubric) {
  for (const auto& [id, rated] : rubric) {
    const auto field = [&](const char* name) {
      return fmt::format("rubric_assessment[{}][{}]", std::string_view{id}, name);
    };
    fields.emplace_back(field("points"), points_at(rated) ? fmt::to_string(*points_at(rated)) : "");
    fields.emplace_back(field("comments"), string_at(rated, "/comments"));
    if (!string_at(rated, "/rating_id").empty())
      fields.emplace_back(field("rating_id"), string_at(rated, "/rating_id"));
  }
}

std::string grade_text(std::optional<double> score, const canvas::Assignment& assignment) {
  if (!score) return "";
  if (assignment.grading_type == "pass_fail") return *score > 0 ? "complete" : "incomplete";

  return fmt::to_string(*score);
}

}  // namespace

bool is_same_score(std::optional<double> one, std::optional<double> other) {
  return one && other ? std::abs(*one - *other) < 0.006 : one == other;
}

double out_of(const gradebook::Run& run, const gradebook::SubmissionResult& result,
              const canvas::Assignment& assignment) {
  const bool is_assumed = run.total && run.total->source == gradebook::Total::Source::results;
  return is_assumed && assignment.points_possible > 0 ? *assignment.points_possible
                                                      : result.max_score;
}

GradeEntry entry_for(const gradebook::Run& run, const gradebook::SubmissionResult& result,
                     const canvas::Assignment& assignment, bool follows_comment) {
  GradeEntry entry{
      scaled(result.score.value(), out_of(run, result, assignment), assignment.points_possible),
      assessment_of(run, result, assignment), gradebook::feedback_text(result)};
  if (is_unscored(assignment))
    entry.verdict = grade_text(std::exchange(entry.score, 0), assignment);

  if (entry.comment.empty() && follows_comment)
    entry.comment = "This has been graded again, and the earlier comment no longer applies.";
  // Canvas may reword a comment's markup, so it is known again by this.
  if (!entry.comment.empty())
    entry.comment += fmt::format("\n\n{}{}", reference_words,
                                 sha256_hex(entry.comment + result.work.value_or("")).substr(0, 8));
  return entry;
}

std::vector<std::string> unmatched_criteria(const gradebook::Run& run,
                                            const canvas::Assignment& assignment) {
  std::vector<std::string> names;
  for (const grading::Criterion& each : run.rubric) {
    if (row_for(each.name, run, assignment) == nullptr) names.push_back(each.name);
  }
  return names;
}

GradeEntry entry_held(const canvas::Submission& current, const canvas::Assignment& assignment) {
  GradeEntry entry{.score = current.raw_score(),
                   .rubric = current.rubric_assessment,
                   .late = canvas::LateStatus{current.late_policy_status,
                                              static_cast<std::int64_t>(current.seconds_late)}};
  if (is_unscored(assignment) && current.grade) entry.verdict = *current.grade;
  return entry;
}

bool has_same_row(const json::object& one, const json::object& other, std::string_view id) {
  const auto row_in = [&](const json::object& rubric) {
    const json::value* row = rubric.if_contains(id);
    return row != nullptr ? std::pair{points_at(*row), one_line(string_at(*row, "/comments"))}
                          : std::pair<std::optional<double>, std::string>{};
  };
  const auto [points, words] = row_in(one);
  const auto [other_points, other_words] = row_in(other);
  return is_same_score(points, other_points) && words == other_words;
}

bool has_grade(const canvas::Submission& current, const GradeEntry& entry) {
  return entry.verdict ? current.grade == *entry.verdict
                       : is_same_score(current.raw_score(), entry.score);
}

bool has_rubric(const canvas::Submission& current, const GradeEntry& entry) {
  return std::ranges::all_of(entry.rubric, [&](const auto& wanted) {
    return has_same_row(current.rubric_assessment, entry.rubric, wanted.key());
  });
}

bool has_late_status(const canvas::Submission& current, const GradeEntry& entry) {
  return !entry.late || current.late_policy_status == entry.late->status;
}

bool has_comment(const canvas::Submission& current, const GradeEntry& entry) {
  return entry.comment.empty() ||
         std::ranges::any_of(current.submission_comments, [&](const canvas::Comment& each) {
           return each.comment.contains(entry.comment.substr(entry.comment.rfind(reference_words)));
         });
}

std::optional<double> rubric_total(const GradeEntry& entry, const canvas::Assignment& assignment) {
  if (!assignment.use_rubric_for_grading || entry.rubric.empty()) return std::nullopt;
  std::optional<double> total;
  for (const canvas::Criterion& row : assignment.rubric) {
    if (!entry.rubric.contains(row.id) || row.ignore_for_scoring) continue;
    if (const auto points = points_at(entry.rubric.at(row.id))) total = total.value_or(0) + *points;
  }
  return total;
}

std::vector<GradeRequest> requests_for(const GradeEntry& entry,
                                       const canvas::Assignment& assignment,
                                       const std::vector<const canvas::Submission*>& members,
                                       bool is_whole_group, std::int64_t attempt) {
  const auto count_lacking = [&](auto has) {
    return std::ranges::count_if(members, [&](const auto* each) { return !has(*each, entry); });
  };
  const auto has_current_grade = [](const canvas::Submission& each, const GradeEntry& wanted) {
    return has_grade(each, wanted) && (!wanted.score || each.grade_matches_current_submission);
  };
  const canvas::Id first = members[0]->user_id;
  // Without the second field, a number may be read as the name of a grade in the scheme.
  const Form grade{
      {"submission[posted_grade]", entry.verdict.value_or(grade_text(entry.score, assignment))},
      {"prefer_points_over_scheme", "true"}};

  std::vector<GradeRequest> requests;
  if (count_lacking(has_late_status) > 0) requests.push_back({first, {}, entry.late});
  if (count_lacking(has_rubric) > 0) {
    requests.push_back({first, grade});
    add_rubric(requests.back().fields, entry.rubric);
    // Canvas puts the rubric's total in place of a grade that comes in the same request.
    if (assignment.use_rubric_for_grading &&
        !is_same_score(rubric_total(entry, assignment), entry.score))
      requests.push_back({first, grade});
  } else if (count_lacking(has_current_grade) > 0) {
    requests.push_back({first, grade});
  }

  const bool is_for_all = is_whole_group && count_lacking(has_comment) == std::ssize(members);
  for (const canvas::Submission* each : members) {
    if (has_comment(*each, entry)) continue;
    if (requests.empty() || requests.back().late || requests.back().user_id != each->user_id)
      requests.push_back({each->user_id});
    const bool is_for_group = is_for_all && members.size() > 1;
    // Canvas refuses an attempt that someone who gets the comment has not reached.
    const auto reached =
        (is_for_group ? std::ranges::min(members, {}, &canvas::Submission::attempt) : each)
            ->attempt;
    std::ranges::move(canvas::Submissions::fields_of(
                          {entry.comment, attempt <= reached ? attempt : 0, is_for_group}),
                      std::back_inserter(requests.back().fields));
    if (is_for_group) break;
  }
  return requests;
}

}  // namespace homeroom::staff
