#include "grading/commands.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace homeroom::grading {
namespace {

// A student chose this name, so it must be neither shell syntax nor an option.
std::string quoted(const std::string& name) {
  static const Pattern plain{R"(\w[\w./-]*)"};
  return plain.matches(name) ? name : "'./" + replace_all(name, "'", "'\\''") + '\'';
}

// All of them, less any other program, such as a scratch file or another part's answer.
std::string sources_of(const Part& part, const Submission& submission) {
  const Language& language = *part.language;
  Files files = part.files;
  files.insert(submission.files.begin(), submission.files.end());
  const bool entry_has_main = language.main.found_in(files.at(submission.entry).bytes);
  std::vector<std::string> names;
  for (const auto& [path, file] : files) {
    const bool is_other_program =
        path != submission.entry && entry_has_main && language.main.found_in(file.bytes);
    // javac finds a class that is needed by itself; the linker does not.
    if (language.is_source(path) &&
        (!is_other_program || (language.name == "java" && part.name.empty())))
      names.push_back(quoted(path));
  }
  return join(names, " ");
}

std::string main_class(const Submission& submission) {
  static const Pattern package{R"((?m)^\s*package\s+([\w.]+)\s*;)"};
  static const Pattern declared{R"(\bclass\s+(\w+))"};
  const std::string& source = submission.files.at(submission.entry).bytes;
  std::string name{without_extension(file_name_of(submission.entry))};
  const auto classes = declared.find_all(source, 100);
  if (!classes.empty() &&
      std::ranges::none_of(classes, [&](auto& match) { return match[1] == name; }))
    name = classes.front()[1];
  const auto match = package.find(source);
  return quoted(match ? fmt::format("{}.{}", (*match)[1], name) : name);
}

std::string filled(const std::string& command, const Part& part, const Submission& submission) {
  static const Pattern blank{R"(\{(sources|entry|class)\})"};
  return blank.replace(command, [&](const Pattern::Match& match) {
    return match[1] == "sources" ? sources_of(part, submission)
           : match[1] == "entry" ? quoted(submission.entry)
                                 : main_class(submission);
  });
}

}  // namespace

std::string build_command(const Part& part) {
  return part.build.value_or(part.has(Test::Kind::program) ? part.language->build : "");
}

std::optional<sandbox::Program> build_program(const Part& part, const Submission& submission) {
  const std::string command = build_command(part);
  if (trim(command).empty()) return std::nullopt;
  sandbox::Program program = sandbox::shell_program(filled(command, part, submission));
  program.limits = build_limits;
  return program;
}

std::optional<sandbox::Program> with_quicker_linker(sandbox::Program build) {
  static const bool is_installed = std::filesystem::exists("/usr/bin/ld.gold");
  if (!is_installed || !one_of(build.words.front(), {"gcc", "g++"})) return std::nullopt;
  build.words.insert(build.words.begin() + 1, "-fuse-ld=gold");
  return build;
}

sandbox::Program run_program(const Part& part, const Submission& submission) {
  static const Pattern plain_python{R"(^\s*python3? +(\w[\w./-]*\.py)\s*$)"};
  const std::string command = filled(part.run.value_or(part.language->run), part, submission);
  const auto script = plain_python.find(command);
  if (script && (submission.files.contains(std::string{(*script)[1]}) ||
                 part.files.contains(std::string{(*script)[1]}))) {
    return {.kind = sandbox::Program::Kind::python, .words = {std::string{(*script)[1]}}};
  }
  return sandbox::shell_program(command);
}

}  // namespace homeroom::grading
