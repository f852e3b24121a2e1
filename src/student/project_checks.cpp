#include "student/project_checks.hpp"

#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "grading/commands.hpp"
#include "grading/feedback.hpp"
#include "grading/grader.hpp"
#include "grading/toolchain.hpp"

namespace homeroom::student {

std::vector<std::string> test_commands(std::string_view language, const Files& files) {
  const auto any = [&](std::string_view pattern) {
    return std::ranges::any_of(files, [matching = Pattern{pattern}](const auto& each) {
      return matching.found_in(each.first);
    });
  };
  const auto says = [&](const char* path, std::string_view pattern) {
    return files.contains(path) && Pattern{pattern}.found_in(files.at(path).bytes);
  };
  if (language == "python" && any(R"((^|/)(test_[^/]*|[^/]*_test)\.py$)"))
    return {"python -m pytest"};
  if (language == "javascript" && says("package.json", R"("test"\s*:)")) return {"npm test"};
  if (language == "java" && files.contains("tests/MainTest.java"))
    return {"javac -encoding UTF-8 -d out -sourcepath . *.java tests/MainTest.java",
            "java -cp out MainTest"};
  if (says("Makefile", "(?m)^test *:")) return {"make test"};
  std::vector<std::string> scripts;
  static const Pattern r_test{R"(tests/test[\w.-]*\.[rR])"};
  for (const auto& [path, file] : files) {
    if (r_test.matches(path)) scripts.push_back("Rscript " + path);
  }
  return scripts;
}

TestRun run_tests(const Settings& settings, const Files& files,
                  const std::vector<std::string>& commands) {
  sandbox::Sandbox sandbox{{.system = {.hidden = grading::Host::from(settings, {}).hidden}}};
  TestRun run{.command = join(commands, " && ")};
  std::vector<std::string> tools;
  tools.reserve(commands.size());
  for (const std::string& command : commands) tools.push_back(split(command, " ").front());
  if (const auto missing = grading::inspect_toolchain(sandbox, tools).missing)
    return {.summary = *missing, .command = run.command, .could_run = false};

  sandbox::Cell cell{sandbox};
  for (const auto& [path, file] : files) cell.write(path, file);
  sandbox::Program program = sandbox::shell_program(run.command);
  program.limits = grading::build_limits;
  const sandbox::Outcome outcome = cell.run(program);
  run.passed = outcome.succeeded();
  run.exit_code = outcome.code;
  run.output = grading::excerpt(outcome.output + outcome.errors, 8000);
  static const Pattern missing_module{R"(No module named '?([\w.]+))"};
  const auto missing = run.passed ? std::nullopt : missing_module.find(run.output);
  run.could_run = !missing;
  run.summary =
      run.passed ? "The tests passed."
      : missing  ? fmt::format("The tests need {}, which is not installed for the system's Python.",
                               (*missing)[1])
      : outcome.ending == sandbox::Ending::exited ? "The tests failed."
                                                  : "The tests crashed or hit a limit.";
  return run;
}

}  // namespace homeroom::student
