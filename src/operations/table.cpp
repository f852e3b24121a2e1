#include <algorithm>

#include "operations/operation.hpp"

namespace homeroom::operations {

// Each is defined in the file of its name or subject.
Operation calibrate();
Operation call_agent();
Operation create();
Operation demo();
Operation discover_agents();
Operation doctor();
Operation get_run();
Operation get_task();
Operation grade();
Operation ingest();
Operation init();
Operation inspect_delegation_tool();
Operation list_documents();
Operation list_assignments();
Operation list_courses();
Operation list_modules();
Operation list_runs();
Operation list_scorecards();
Operation list_task_artifacts();
Operation list_task_steps();
Operation list_tasks();
Operation plan();
Operation prepare();
Operation remove_document();
Operation resume_task();
Operation search_documents();
Operation search_modules();
Operation start_run();
Operation submit_task();
Operation upload();
std::vector<Operation> account_operations();
std::vector<Operation> description_operations();
std::vector<Operation> similarity_operations();

const std::vector<Operation>& all_operations() {
  static const std::vector<Operation> table = [] {
    std::vector<Operation> all;
    for (const auto declare : {create,
                               plan,
                               list_courses,
                               list_assignments,
                               list_modules,
                               search_modules,
                               search_documents,
                               ingest,
                               list_documents,
                               remove_document,
                               submit_task,
                               get_task,
                               list_tasks,
                               list_task_steps,
                               list_task_artifacts,
                               resume_task,
                               inspect_delegation_tool,
                               grade,
                               upload,
                               start_run,
                               get_run,
                               list_runs,
                               calibrate,
                               init,
                               prepare,
                               demo,
                               doctor,
                               discover_agents,
                               list_scorecards,
                               call_agent})
      all.emplace_back() = declare();
    for (const auto declare : {similarity_operations, description_operations, account_operations})
      std::ranges::move(declare(), std::back_inserter(all));
    return all;
  }();
  return table;
}

}  // namespace homeroom::operations
