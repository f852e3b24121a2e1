// A reason for a person to look at a submission.
#pragma once
#include <algorithm>
#include <string>
#include <vector>

#include "base/message.hpp"

namespace homeroom::grading {

enum class FlagCode {
  // From reading the files.
  refused_entry,
  duplicate_name,
  no_source,
  ambiguous_entry,
  later_group_work,
  late_commits,
  unread_link,
  foreign_repository,
  unseen_media,
  other_work,
  // From the tests.
  unknown_command,
  missing_library,
  misplaced_file,
  encoding,
  suite_stopped,
  suite_unproven,
  reaches_for_tests,
  unknown_time,
  no_network,
  replaced_file,
  unsure_verdict,
  // From the score.
  zero,
  above_total,
  other_total,
  // From the model's review.
  addressed_to_grader,
  unreadable_document,
  nothing_to_review,
  too_large_to_review,
  no_evidence,
  // From staff's marks.
  earlier_marks,
  outdated_adjustment,
  criterion_changed,
  criterion_gone,
};
BOOST_DESCRIBE_ENUM(FlagCode, refused_entry, duplicate_name, no_source, ambiguous_entry,
                    later_group_work, late_commits, unread_link, foreign_repository, unseen_media,
                    other_work, unknown_command, missing_library, misplaced_file, encoding,
                    suite_stopped, suite_unproven, reaches_for_tests, unknown_time, no_network,
                    replaced_file, unsure_verdict, zero, above_total, other_total,
                    addressed_to_grader, unreadable_document, nothing_to_review,
                    too_large_to_review, no_evidence, earlier_marks, outdated_adjustment,
                    criterion_changed, criterion_gone)

struct Flag {
  FlagCode code{};
  Message text;
  std::string subject;  // such as the library, if one submission can get this code for several

  // Staff accept a flag by this, so rewording its text does not raise it again.
  std::string key() const { return std::string{name_of(code)} + ' ' + subject; }
  bool operator==(const Flag&) const = default;
};
BOOST_DESCRIBE_STRUCT(Flag, (), (code, text, subject))

using Flags = std::vector<Flag>;

inline void add_flags(Flags& list, const Flags& more) {
  for (const Flag& each : more) {
    if (std::ranges::count(list, each) == 0) list.push_back(each);
  }
}

}  // namespace homeroom::grading
