#include "staff/posting/grade_entry.hpp"

#include <fmt/format.h>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "gradebook/report/feedback_text.hpp"

namespace homeroom::staff {
namespace {

constexpr char reference_words[] = "Homeroom reference ";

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

std::string grade_text(std::optional<double> score, const canvas::Assignment& assignment) {
  if (!score) return "";
  if (assignment.grading_type == "pass_fail") return *score > 0 ? "complete" : "incomplete";
  // There, a bare number would be read as a grade point.
  if (assignment.grading_type == "gpa_scale" && assignment.points_possible > 0)
    return fmt::format("{:.4f}%", 100 * *score / *assignment.points_possible);
  return fmt::to_string(*score);
}

}  // namespace

bool is_same_score(std::optional<double> one, std::optional<double> other) {
  return one && other ? std::abs(*one - *other) < 0.006 : one == other;
}

GradeEntry entry_for(const gradebook::Run& run, const gradebook::SubmissionResult& result,
                     const canvas::Assignment& assignment, const canvas::Submission& current) {
  GradeEntry entry{scaled(result.score.value(), result.max_score, assignment.points_possible),
                   assessment_of(run, result, assignment), gradebook::feedback_text(result)};
  if (is_unscored(assignment))
    entry.verdict = grade_text(std::exchange(entry.score, 0), assignment);
  for (const auto& theirs : entry.rubric.empty() ? json::object{} : current.rubric_assessment)
    entry.rubric.insert(theirs);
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
  GradeEntry entry{current.raw_score(), current.rubric_assessment};
  if (is_unscored(assignment) && current.grade) entry.verdict = *current.grade;
  return entry;
}

bool has_grade(const canvas::Submission& current, const GradeEntry& entry) {
  return entry.verdict ? current.grade == *entry.verdict
                       : is_same_score(current.raw_score(), entry.score);
}

bool has_rubric(const canvas::Submission& current, const GradeEntry& entry) {
  return std::ranges::all_of(entry.rubric, [&](const auto& wanted) {
    const json::value* held = current.rubric_assessment.if_contains(wanted.key());
    return is_same_score(held != nullptr ? points_at(*held) : std::nullopt,
                         points_at(wanted.value()));
  });
}

bool has_comment(const canvas::Submission& current, const GradeEntry& entry) {
  return entry.comment.empty() ||
         std::ranges::any_of(current.submission_comments, [&](const canvas::Comment& each) {
           return each.comment.contains(entry.comment.substr(entry.comment.rfind(reference_words)));
         });
}

std::optional<double> rubric_total(const GradeEntry& entry, const canvas::Assignment& assignment) {
  if (!assignment.use_rubric_for_grading || entry.rubric.empty()) return std::nullopt;
  double total = 0;
  for (const canvas::Criterion& row : assignment.rubric) {
    if (entry.rubric.contains(row.id) && !row.ignore_for_scoring)
      total += points_at(entry.rubric.at(row.id)).value_or(0);
  }
  return total;
}

std::vector<Form> requests_for(const GradeEntry& entry, const canvas::Assignment& assignment,
                               const canvas::Submission& current, std::int64_t attempt) {
  std::vector<Form> requests(1);
  const bool has_same_words = std::ranges::all_of(entry.rubric, [&](const auto& wanted) {
    const json::value* held = current.rubric_assessment.if_contains(wanted.key());
    return one_line(held != nullptr ? string_at(*held, "/comments") : "") ==
           one_line(string_at(wanted.value(), "/comments"));
  });
  if (!has_rubric(current, entry) || !has_same_words) {
    for (const auto& [id, rated] : entry.rubric) {
      const auto field = [&](const char* name) {
        return fmt::format("rubric_assessment[{}][{}]", std::string_view{id}, name);
      };
      requests[0].emplace_back(field("points"),
                               points_at(rated) ? fmt::to_string(*points_at(rated)) : "");
      requests[0].emplace_back(field("comments"), string_at(rated, "/comments"));
      if (!string_at(rated, "/rating_id").empty())
        requests[0].emplace_back(field("rating_id"), string_at(rated, "/rating_id"));
    }
    // The rubric's total would overwrite a grade in the same request.
    if (const auto total = rubric_total(entry, assignment);
        total && !is_same_score(total, entry.score))
      requests.emplace_back();
  }
  Form& last = requests.back();
  if (!requests[0].empty() || !has_grade(current, entry) ||
      (entry.score && !current.grade_matches_current_submission))
    last.emplace_back("submission[posted_grade]",
                      entry.verdict.value_or(grade_text(entry.score, assignment)));
  if (!has_comment(current, entry)) {
    last.emplace_back("comment[text_comment]", entry.comment);
    if (attempt > 0) last.emplace_back("comment[attempt]", std::to_string(attempt));
    if (assignment.grades_groups()) last.emplace_back("comment[group_comment]", "true");
  }
  std::erase(requests, Form{});
  return requests;
}

}  // namespace homeroom::staff
