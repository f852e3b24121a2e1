// Decides what a posting would send for each student, and why not. It sends and stores nothing.
#pragma once
#include <map>

#include "courses/selection.hpp"
#include "staff/posting/grade_entry.hpp"
#include "staff/posting/posting.hpp"

namespace homeroom::staff {

struct Held {
  std::optional<double> score;
};
BOOST_DESCRIBE_STRUCT(Held, (), (score))

struct Posting {
  std::string run_id;
  std::int64_t attempt = 0;
  GradeEntry earlier;  // before this run first posted
  GradeEntry sent;
  // What a student may hold if the posting was cut off. Empty once it has been read back.
  std::vector<Held> on_the_way;
  std::string basis;  // a digest of the student's bytes and of what staff said of them
};
BOOST_DESCRIBE_STRUCT(Posting, (), (run_id, attempt, earlier, sent, on_the_way, basis))

struct Job {
  const gradebook::SubmissionResult* result;
  PostedGrade line;
  std::vector<canvas::Id> members;
  GradeEntry entry;
  Posting posting;
  std::vector<Form> requests;
  bool is_refused = false;
};

struct PostingState {
  const PostRequest& request;
  gradebook::Run run;
  courses::CanvasAssignment canvas;
  std::map<canvas::Id, canvas::Submission> current;
  std::map<std::string, Posting> latest;  // by any run
  std::map<std::string, Posting> own;
  std::map<std::string, std::string> superseded;  // by student, the run that has graded them since

  const canvas::Assignment& rules() const { return canvas.assignment; }
};

Job plan(const PostingState& state, const gradebook::SubmissionResult& result);
// Empty unless Canvas has moved on in a way that forbids the job.
std::optional<Message> conflict_of(const PostingState& state, const Job& job);
std::vector<canvas::Id> unreleased(const PostingState& state, const std::vector<Job>& jobs);
Posted preview(const PostingState& state, const std::vector<Job>& jobs);

}  // namespace homeroom::staff
