// What a posting gave one student and what it replaced. By this, Homeroom tells its own grades and
// rubric rows from a person's.
#pragma once
#include "staff/posting/grade_entry.hpp"

namespace homeroom::staff {

struct Posting {
  std::string run_id;
  GradeEntry earlier;  // what --undo restores
  GradeEntry sent;     // with only the rubric's rows that are Homeroom's
  // What else of Homeroom's a student may hold if the posting was cut off. Empty once read back.
  std::vector<GradeEntry> on_the_way;
  std::string basis;  // a digest of the student's bytes and of what staff said of them
  // The submission that was graded. A record without it stands for that submission's whole group.
  Omittable<std::string> submission_id;
};
BOOST_DESCRIBE_STRUCT(Posting, (), (run_id, earlier, sent, on_the_way, basis, submission_id))

// One student's grade in Canvas, beside the latest posting to them by any run.
class CanvasGrade {
 public:
  CanvasGrade(const canvas::Submission& current, const Posting* latest,
              const canvas::Assignment& assignment);

  bool is_our_score() const;
  // The name of a row that a person has filled in and that the entry would change.
  std::optional<std::string> row_in_the_way(const GradeEntry& entry) const;

  // To be stored before the entry is sent.
  Posting record_of_post(const GradeEntry& entry, const std::string& run_id) const;
  // These two need a latest posting.
  GradeEntry entry_to_restore() const;
  Posting record_of_undo(const GradeEntry& entry) const;

 private:
  bool is_our_row(std::string_view id) const;
  std::vector<GradeEntry> on_the_way_to(const GradeEntry& entry) const;

  const canvas::Submission& current_;
  const Posting* latest_;
  const canvas::Assignment& assignment_;
  std::vector<GradeEntry> ours_;  // all that Homeroom may have left there
};

}  // namespace homeroom::staff
