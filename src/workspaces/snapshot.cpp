#include "workspaces/snapshot.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "brief/secrets.hpp"

namespace homeroom::workspaces {
namespace {

std::string digest(std::string_view text) { return sha256_hex(text).substr(0, 16); }

}  // namespace

AssignmentSnapshot snapshot_of(const canvas::Assignment& assignment) {
  const json::array rules{to_json(assignment.unlock_at), to_json(assignment.lock_at),
                          to_json(assignment.submission_types),
                          to_json(assignment.allowed_extensions)};
  // The secrets in its links differ from one reading to the next.
  return {assignment.name,
          assignment.due_at,
          assignment.points_possible,
          digest(brief::without_secrets(assignment.description.value_or(""), {})),
          digest(compact_json(to_json(assignment.rubric))),
          digest(compact_json(rules))};
}

Messages changes_between(const AssignmentSnapshot& before, const AssignmentSnapshot& after,
                         std::string_view zone) {
  const auto when = [&](std::optional<Instant> time) {
    return time ? local_time(*time, zone) : "none";
  };
  Messages changes;
  if (before.due_at != after.due_at)
    changes.push_back(
        fmt::format("The due date moved from {} to {}.", when(before.due_at), when(after.due_at)));
  if (before.title != after.title)
    changes.push_back(fmt::format("The title is now \"{}\".", after.title));
  if (before.points != after.points)
    changes.push_back(fmt::format("It is now worth {} points.", after.points.value_or(0)));
  if (before.brief != after.brief) changes.emplace_back("The brief changed.");
  if (before.rubric != after.rubric) changes.emplace_back("The rubric changed.");
  if (before.rules != after.rules) changes.emplace_back("When or how it can be handed in changed.");
  return changes;
}

}  // namespace homeroom::workspaces
