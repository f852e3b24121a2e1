// An assignment as it stood at one time, as far as is needed to say what has changed since.
#pragma once
#include "base/message.hpp"
#include "services/canvas/model.hpp"

namespace homeroom::workspaces {

struct AssignmentSnapshot {
  std::string title;
  std::optional<Instant> due_at;
  std::optional<double> points;
  std::string brief;  // these three are digests
  std::string rubric;
  std::string rules;  // the other dates, and how it is handed in

  bool operator==(const AssignmentSnapshot&) const = default;
};
BOOST_DESCRIBE_STRUCT(AssignmentSnapshot, (), (title, due_at, points, brief, rubric, rules))

AssignmentSnapshot snapshot_of(const canvas::Assignment& assignment);
// A sentence for each.
Messages changes_between(const AssignmentSnapshot& before, const AssignmentSnapshot& after,
                         std::string_view zone);

}  // namespace homeroom::workspaces
