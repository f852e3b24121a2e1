// Makes an assignment's workspace once, however often it is asked for or cut off.
#pragma once
#include <string>

#include "workspaces/destinations/destination.hpp"

namespace homeroom::workspaces {

// A task that asks again gets the workspace that it made, even if it asks for a new one.
Workspace create_workspace(Context& context, const CreateRequest& request, const Reading& reading,
                           const std::optional<std::string>& task_id);

// Held by whatever writes to a workspace.
std::string lease_subject(canvas::Id course_id, canvas::Id assignment_id,
                          const std::string& destination);

}  // namespace homeroom::workspaces
