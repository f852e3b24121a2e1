// What Canvas should hold for one student, and the requests that make it so.
#pragma once
#include "gradebook/run.hpp"
#include "services/canvas/submissions.hpp"

namespace homeroom::staff {

struct GradeEntry {
  std::optional<double> score;  // before the late penalty, which Canvas applies
  json::object rubric;          // by the id of its row

  std::string comment;
  Omittable<std::string> verdict;  // complete or incomplete, where both score 0
  Omittable<canvas::LateStatus> late;
};
BOOST_DESCRIBE_STRUCT(GradeEntry, (), (score, rubric, comment, verdict, late))

struct GradeRequest {
  canvas::Id user_id;
  Form fields;
  std::optional<canvas::LateStatus> late;  // in place of the fields
};

// A total that was only assumed gives way to Canvas's.
double out_of(const gradebook::Run& run, const gradebook::SubmissionResult& result,
              const canvas::Assignment& assignment);

// Its rubric has only the rows of the run's criteria.
GradeEntry entry_for(const gradebook::Run& run, const gradebook::SubmissionResult& result,
                     const canvas::Assignment& assignment, bool follows_comment);
// The criteria that Canvas's rubric has no row for.
std::vector<std::string> unmatched_criteria(const gradebook::Run& run,
                                            const canvas::Assignment& assignment);

bool is_same_score(std::optional<double> one, std::optional<double> other);
GradeEntry entry_held(const canvas::Submission& current, const canvas::Assignment& assignment);
// A row that is absent is the same as one that is blank.
bool has_same_row(const json::object& one, const json::object& other, std::string_view id);

bool has_grade(const canvas::Submission& current, const GradeEntry& entry);
bool has_rubric(const canvas::Submission& current, const GradeEntry& entry);
bool has_late_status(const canvas::Submission& current, const GradeEntry& entry);
bool has_comment(const canvas::Submission& current, const GradeEntry& entry);
// The grade that the assessment alone would give, if the rubric is used for grading.
std::optional<double> rubric_total(const GradeEntry& entry, const canvas::Assignment& assignment);

// In order. They hold only what the members lack. A group comment would also reach a member who is
// excused, so one is sent only for a `whole_group`.
std::vector<GradeRequest> requests_for(const GradeEntry& entry,
                                       const canvas::Assignment& assignment,
                                       const std::vector<const canvas::Submission*>& members,
                                       bool is_whole_group, std::int64_t attempt);

}  // namespace homeroom::staff
