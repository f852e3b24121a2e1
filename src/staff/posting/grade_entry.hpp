// What Canvas should hold for one student, and the requests that make it so.
#pragma once
#include "gradebook/run.hpp"
#include "services/canvas/submissions.hpp"

namespace homeroom::staff {

struct GradeEntry {
  std::optional<double> score;  // before the late penalty, which Canvas applies
  json::object rubric;          // the whole assessment, since Canvas replaces it; or empty
  std::string comment;
  Omittable<std::string> verdict;  // complete or incomplete, where both score 0
};
BOOST_DESCRIBE_STRUCT(GradeEntry, (), (score, rubric, comment, verdict))

GradeEntry entry_for(const gradebook::Run& run, const gradebook::SubmissionResult& result,
                     const canvas::Assignment& assignment, const canvas::Submission& current);
// The criteria that Canvas's rubric has no row for.
std::vector<std::string> unmatched_criteria(const gradebook::Run& run,
                                            const canvas::Assignment& assignment);

bool is_same_score(std::optional<double> one, std::optional<double> other);
GradeEntry entry_held(const canvas::Submission& current, const canvas::Assignment& assignment);
bool has_grade(const canvas::Submission& current, const GradeEntry& entry);
bool has_rubric(const canvas::Submission& current, const GradeEntry& entry);
bool has_comment(const canvas::Submission& current, const GradeEntry& entry);
// The grade that the assessment alone would give, if the rubric is used for grading.
std::optional<double> rubric_total(const GradeEntry& entry, const canvas::Assignment& assignment);

// In order. They hold only what `current` lacks.
std::vector<Form> requests_for(const GradeEntry& entry, const canvas::Assignment& assignment,
                               const canvas::Submission& current, std::int64_t attempt);

}  // namespace homeroom::staff
