// Decides what a posting would send to each student, and why not. It sends and stores nothing.
#pragma once
#include "courses/selection.hpp"
#include "services/canvas/gradebook.hpp"
#include "staff/posting/posting.hpp"
#include "staff/posting/posting_record.hpp"

namespace homeroom::staff {

// One submission's grade, for students whom Canvas grades together.
struct Job {
  const gradebook::SubmissionResult* result;
  std::vector<canvas::Id> members;
  PostedGrade::Action action = PostedGrade::Action::skip;
  std::optional<Message> reason;
  bool is_conflict = false;
  bool is_whole_group = true;  // none of it is excused
  GradeEntry entry;
  std::map<canvas::Id, Posting> postings;
  std::vector<GradeRequest> requests;
  bool is_refused = false;
  std::vector<canvas::Id> strays;  // whom Canvas graded too
};

struct PostingState {
  const PostRequest& request;
  gradebook::Run run;
  courses::CanvasAssignment canvas;
  std::map<canvas::Id, canvas::Submission> current;
  std::map<canvas::Id, std::vector<canvas::Id>> groups;  // that share a grade today, by member
  std::set<canvas::Id> in_closed_period;
  canvas::LatePolicy late_policy;
  std::map<canvas::Id, Posting> latest;           // by any run
  std::set<canvas::Id> posted_to;                 // by this run
  std::map<std::string, std::string> superseded;  // by student, the run that has graded them since

  const canvas::Assignment& rules() const { return canvas.assignment; }
};

// There are several if the submission's authors are no longer one group.
std::vector<Job> plan(const PostingState& state, const gradebook::SubmissionResult& result);

// Empty unless Canvas has moved on in a way that forbids the job.
std::optional<Message> conflict_of(const PostingState& state, const Job& job);

// What is still to be sent.
std::vector<GradeRequest> requests_for(const PostingState& state, const Job& job);

}  // namespace homeroom::staff
