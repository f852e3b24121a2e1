// Makes an assignment's workspace once, however often it is asked for or cut off.
#pragma once
#include <string>

#include "workflow/destination.hpp"

namespace homeroom::workflow {

struct Created {
  std::string task_id;
  Workspace workspace;
};

Created create_workspace(Context& context, const CreateRequest& request, const Reading& reading);

}  // namespace homeroom::workflow
