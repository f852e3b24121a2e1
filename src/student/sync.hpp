// Brings what has changed in Canvas into a student's workspaces.
#pragma once
#include "student/file_sync.hpp"
#include "student/workspaces.hpp"

namespace homeroom::student {

struct SyncRequest {
  std::optional<std::string> folder;
  bool dry_run = false;
  std::optional<std::string> create;
};
BOOST_DESCRIBE_STRUCT(SyncRequest, (), (folder, dry_run, create))

struct SyncedWorkspace : Update {
  enum class Status { unchanged, updated, created, gone, failed };
  BOOST_DESCRIBE_NESTED_ENUM(Status, unchanged, updated, created, gone, failed)

  canvas::Id course_id = 0;
  canvas::Id assignment_id = 0;
  std::string title;
  workspaces::DestinationKind destination{};
  std::string url;
  Status status{};
  std::optional<Message> error;
};
BOOST_DESCRIBE_STRUCT(SyncedWorkspace, (Update),
                      (course_id, assignment_id, title, destination, url, status, error))

struct Synced {
  bool dry_run = false;
  std::vector<SyncedWorkspace> workspaces;
  Messages warnings;
};
BOOST_DESCRIBE_STRUCT(Synced, (), (dry_run, workspaces, warnings))
Synced sync(Context& context, const SyncRequest& request);

}  // namespace homeroom::student
