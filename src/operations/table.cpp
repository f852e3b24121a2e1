#include <algorithm>

#include "operations/operation.hpp"

namespace homeroom::operations {

// Each is defined in the file of its name or subject.
Operation calibrate();
Operation call_agent();
Operation check();
Operation create();
Operation demo();
Operation discover_agents();
Operation doctor();
Operation due();
Operation feedback();
Operation get_assignment();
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
Operation post_grades();
Operation prepare();
Operation remove_document();
Operation resume_task();
Operation search_documents();
Operation search_modules();
Operation start_run();
Operation submit();
Operation submit_task();
Operation upload();
std::vector<Operation> account_operations();
std::vector<Operation> backup_operations();
std::vector<Operation> description_operations();
std::vector<Operation> review_operations();
std::vector<Operation> similar_pair_operations();
std::vector<Operation> similarity_operations();
std::vector<Operation> sync_operations();

namespace {

void append(std::vector<Operation>& all, Operation one) { all.push_back(std::move(one)); }

void append(std::vector<Operation>& all, std::vector<Operation> more) {
  std::ranges::move(more, std::back_inserter(all));
}

}  // namespace

const std::vector<Operation>& all_operations() {
  // In the order of the help: students, staff, then agents.
  static const std::vector<Operation> table = [] {
    std::vector<Operation> all;
    const auto add = [&](auto... declare) { (append(all, declare()), ...); };
    add(create, plan, due, sync_operations, check, submit, feedback, list_courses, list_assignments,
        get_assignment, list_modules, search_modules, search_documents, ingest, list_documents,
        remove_document);
    add(submit_task, get_task, list_tasks, list_task_steps, list_task_artifacts, resume_task,
        inspect_delegation_tool);
    add(init, prepare, grade, upload, start_run, get_run, list_runs, similarity_operations,
        similar_pair_operations, review_operations, calibrate, post_grades);
    add(demo, doctor, backup_operations, discover_agents, list_scorecards, call_agent,
        description_operations, account_operations);
    return all;
  }();
  return table;
}

}  // namespace homeroom::operations
