// The workspaces that a user has, and which assignment a folder is for.
#pragma once
#include "courses/fields.hpp"
#include "workspaces/destinations/destination.hpp"

namespace homeroom::student {

struct Known {
  store::Owner owner{};
  canvas::Id course_id = 0;
  canvas::Id assignment_id = 0;
  std::string destination;
  std::int64_t copy = 1;
  std::string place;
  workspaces::Workspace workspace;
};
// Of the Canvas user, oldest copy first. A remote caller gets no folder.
std::vector<Known> known_workspaces(Context& context);
void remember(Context& context, const Known& known);
Known as_known(Context& context, const std::filesystem::path& folder,
               const workspaces::Manifest& manifest);

// Throws if the folder is no workspace, or is one of another Canvas or of a file.
workspaces::Manifest canvas_manifest(const Context& context, const std::filesystem::path& folder);

struct WorkChoice : courses::CourseChoice {
  std::optional<std::string> folder;  // or the assignment's address
  std::optional<canvas::Id> assignment_id;
};
BOOST_DESCRIBE_STRUCT(WorkChoice, (courses::CourseChoice), (folder, assignment_id))

struct Work : courses::CanvasAssignment {
  std::optional<std::filesystem::path> folder;
  std::optional<workspaces::Manifest> manifest;
};
// With nothing named, it is the working folder's.
Work open_work(Context& context, const WorkChoice& choice);

// For WorkChoice.
FieldNotes work_notes();

}  // namespace homeroom::student
