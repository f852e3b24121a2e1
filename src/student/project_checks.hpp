// What can be checked of a project without the course's tests.
#pragma once
#include "core/context.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::student {

// The commands that run a project's own tests, if it has any.
std::vector<std::string> test_commands(std::string_view language, const Files& files);

struct TestRun {
  bool passed = false;
  std::string summary;
  std::string command;
  std::int64_t exit_code = 0;
  std::string output;
  bool could_run = true;  // or else this machine lacks something
};
BOOST_DESCRIBE_STRUCT(TestRun, (), (passed, summary, command, exit_code, output))
// In the sandbox, one after another until one fails.
TestRun run_tests(const Settings& settings, const Files& files,
                  const std::vector<std::string>& commands);

}  // namespace homeroom::student
