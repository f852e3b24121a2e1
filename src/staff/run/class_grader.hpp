// Runs a whole class through its tests: on this machine's jobs, and on any worker that offers help.
#pragma once
#include "gradebook/ledger.hpp"
#include "grading/grader.hpp"
#include "grading/toolchain.hpp"

namespace homeroom::staff {

using namespace gradebook;

struct ClassWork {
  const Spec& spec;
  const Toolchain& toolchain;
  const Host& host;
  const Roster& roster;
  store::Database& database;
  tasks::Task& task;
  Ledger& ledger;
  const Progress& progress;
  std::size_t jobs;
  std::optional<Seconds> time;
  bool takes_help;
};

// Fills in the run's submissions. The first job takes over the sandboxes that checked the spec.
void test_class(const ClassWork& work, Grader& first, Run& run);

}  // namespace homeroom::staff
