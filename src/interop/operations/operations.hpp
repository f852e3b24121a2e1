// The operations that the Python tool's users and other agents call. Each is defined in the file of
// its name or subject.
#pragma once
#include "core/context.hpp"
#include "core/operation.hpp"

namespace homeroom::interop {

Operation call_agent();
Operation create();
Operation discover_agents();
Operation get_task();
Operation inspect_delegation_tool();
Operation list_scorecards();
Operation list_task_artifacts();
Operation list_task_steps();
Operation list_tasks();
Operation plan();
Operation resume_task();
Operation submit_task();
std::vector<Operation> description_operations(const Program& program);

}  // namespace homeroom::interop
