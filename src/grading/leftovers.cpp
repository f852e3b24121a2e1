#include "grading/leftovers.hpp"

#include <set>

#include "base/text.hpp"
#include "grading/commands.hpp"
#include "grading/runners/runners.hpp"

namespace homeroom::grading {
namespace {

struct Trial {
  bool has_passed = false;
  std::set<std::string> written;  // made or changed
  std::set<std::string> untouched;
};

Trial try_solution(const Part& part, const Files& files, sandbox::Sandbox& sandbox) {
  sandbox::Cell cell{sandbox};
  const auto find = [&](const std::string& rest) {
    sandbox::Program program = sandbox::shell_program("find . -type f " + rest);
    program.limits = build_limits;
    const auto paths = split(cell.run(program).output, "\n");
    return std::set<std::string>{paths.begin(), paths.end()};
  };
  for (const Files* each : {&part.solution.value(), &files}) {
    for (const auto& [path, file] : *each) cell.write(path, file);
  }
  cell.link_prepared_files();
  cell.write("/tmp/.started", {});
  TestReport report;
  run_nbgrader_tests(cell, part, {.files = *part.solution}, report);
  return {std::ranges::count(report.tests, TestStatus::passed, &TestResult::status) ==
              std::ssize(report.tests),
          find("-cnewer /tmp/.started -printf '%P\\n'"),
          find("! -cnewer /tmp/.started -printf '%P\\n'")};
}

// A file that the solution cannot do without is the course's data.
void move_needless(Part& part, std::span<const std::string> paths, sandbox::Sandbox& sandbox) {
  if (paths.empty()) return;
  Files without = part.files;
  for (const std::string& path : paths) without.erase(path);
  // The answers may make the folders that they write to, or else need them.
  Files with_folders = without;
  for (const std::string& path : paths) {
    if (path.contains('/')) with_folders[path.substr(0, path.rfind('/')) + "/.keep"] = {};
  }
  const bool passes_with_folders = try_solution(part, with_folders, sandbox).has_passed;
  if (passes_with_folders ||
      (with_folders.size() > without.size() && try_solution(part, without, sandbox).has_passed)) {
    for (const std::string& path : paths) {
      part.leftovers.insert(part.files.extract(path));
      part.mentions += path + '\n';
    }
    if (passes_with_folders) part.files = std::move(with_folders);
  } else if (paths.size() > 1) {
    move_needless(part, paths.first(paths.size() / 2), sandbox);
    move_needless(part, paths.subspan(paths.size() / 2), sandbox);
  }
}

}  // namespace

void set_leftovers_aside(Part& part, sandbox::Sandbox& sandbox) {
  if (part.files.empty()) return;
  Files code = part.files;
  std::erase_if(code, [](const auto& each) { return extension_of(each.first) != "py"; });
  const Trial whole = try_solution(part, part.files, sandbox);
  // Some answers write a file only if it is not there.
  const Trial bare = code.size() < part.files.size() ? try_solution(part, code, sandbox) : Trial{};
  std::vector<std::string> paths;
  for (const auto& [path, file] : part.files) {
    if (!whole.untouched.contains(path) || bare.written.contains(path)) paths.push_back(path);
  }
  move_needless(part, paths, sandbox);
}

}  // namespace homeroom::grading
