// Makes a project that exists the assignment's workspace. It overwrites nothing.
#pragma once
#include "student/file_sync.hpp"
#include "student/workspaces.hpp"

namespace homeroom::student {

struct Linked : Update {
  courses::Selection selection;
  Messages warnings;
};
Linked link(Context& context, const std::filesystem::path& folder,
            workspaces::WorkspaceRequest request);

}  // namespace homeroom::student
