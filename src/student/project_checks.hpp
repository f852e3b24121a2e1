// What can be checked of a project without the course's tests.
#pragma once
#include "brief/document.hpp"
#include "grading/spec/spec.hpp"
#include "scaffold/language.hpp"
#include "workflow/context.hpp"

namespace homeroom::student {

struct NameCheck {
  std::string kind;
  std::string name;
  bool passed = false;
};
BOOST_DESCRIBE_STRUCT(NameCheck, (), (kind, name, passed))
// Whether it has source code, and the source files and functions that the brief names.
std::vector<NameCheck> check_names(const brief::Blocks& brief, const scaffold::Language& language,
                                   const grading::Files& files);

// The commands that run a project's own tests, if it has any.
std::vector<std::string> test_commands(std::string_view language, const grading::Files& files);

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
TestRun run_tests(const Settings& settings, const grading::Files& files,
                  const std::vector<std::string>& commands);

}  // namespace homeroom::student
