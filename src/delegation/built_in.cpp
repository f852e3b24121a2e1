#include "delegation/built_in.hpp"

#include <fmt/core.h>

#include <set>

#include "accounts/allowance.hpp"
#include "base/text.hpp"
#include "grading/commands.hpp"
#include "grading/feedback.hpp"
#include "grading/grader.hpp"
#include "grading/toolchain.hpp"
#include "scaffold/named_files.hpp"
#include "scaffold/named_functions.hpp"
#include "syntax/names.hpp"

namespace homeroom::delegation {
namespace {

// The workflow's own, less what needs the network.
std::vector<std::string> test_commands(const workflow::Content& content) {
  static const Pattern run{R"((?m)^ *- run: (.+)$)"};
  const std::string workflow = content.test_workflow.value_or("");
  std::vector<std::string> commands;
  for (const auto& match : run.find_all(workflow)) {
    if (!match[1].contains("pip install")) commands.emplace_back(match[1]);
  }
  if (!commands.empty()) return commands;
  throw Error{Code::usage,
              {"Homeroom generated no tests for this project, so there are none to run",
               "Use the course's own way to test it."}};
}

json::object run_tests(Context& context, const workflow::Content& content) {
  const std::vector<std::string> commands = test_commands(content);
  accounts::require_trust(context);
  accounts::spend(context, accounts::Resource::programs, 1);
  sandbox::Sandbox sandbox{
      {.system = {.hidden = grading::Host::from(context.settings(), {}).hidden}}};
  std::vector<std::string> tools;
  tools.reserve(commands.size());
  for (const std::string& command : commands) tools.push_back(split(command, " ").front());
  if (const auto missing = grading::inspect_toolchain(sandbox, tools).missing)
    throw Error{Code::unavailable, {*missing, ""}};

  sandbox::Cell cell{sandbox};
  for (const auto& [path, file] : content.files.files()) cell.write(path, file);
  sandbox::Program program = sandbox::shell_program(join(commands, " && "));
  program.limits = grading::build_limits;
  const sandbox::Outcome outcome = cell.run(program);
  const std::string output = grading::excerpt(outcome.output + outcome.errors, 8000);
  static const Pattern missing_module{R"(No module named '?([\w.]+))"};
  const auto missing = missing_module.find(output);
  return {{"passed", outcome.succeeded()},
          {"summary",
           outcome.succeeded() ? "The tests passed."
           : missing ? fmt::format("The tests need {}, which this server lacks.", (*missing)[1])
           : outcome.ending == sandbox::Ending::exited ? "The tests failed."
                                                       : "The tests crashed or hit a limit."},
          {"command", join(commands, " && ")},
          {"exit_code", outcome.code},
          {"output", output}};
}

json::object check_names(const Project& project) {
  const scaffold::Language* language =
      scaffold::find_language(project.content.route.language.value_or(""));
  if (language == nullptr)
    throw Error{Code::usage,
                {"Homeroom cannot read this project's language", "Choose another agent."}};
  std::set<std::string> files;
  std::set<std::string> functions;
  bool has_source = false;
  for (const auto& [path, file] : project.content.files.files()) {
    files.insert(fold(file_name_of(path)));
    if (!language->is_source(path)) continue;
    has_source = true;
    for (const syntax::Name& name : syntax::names_in(file.bytes, std::string{language->name})) {
      if (name.role == syntax::Name::Role::function) functions.insert(name.text);
    }
  }

  json::array checks;
  std::vector<std::string> absent;
  const auto check = [&](const char* kind, const std::string& name, bool passed) {
    checks.push_back({{"kind", kind}, {"name", name}, {"passed", passed}});
    if (!passed) absent.push_back(name);
  };
  check("language", fmt::format("source code in {}", language->title), has_source);
  const auto passages = brief::passages(project.brief);
  // Other files that a brief names are mostly what the program or the student will write.
  for (const std::string& path : scaffold::named_files(passages)) {
    if (language->is_source(path)) check("file", path, files.contains(fold(file_name_of(path))));
  }
  for (const scaffold::Function& function : scaffold::named_functions(passages, *language))
    check("function", function.name, functions.contains(function.name));
  return {{"passed", absent.empty()},
          {"summary", absent.empty() ? "The project has all that the brief names."
                                     : fmt::format("The project lacks {}.", join(absent, ", "))},
          {"checks", std::move(checks)}};
}

class BuiltIn final : public mcp::ToolSource {
 public:
  BuiltIn(Context& context, Family family, std::function<Project()> generate)
      : context_{context}, family_{family}, generate_{std::move(generate)} {}

  json::array tools() override {
    return json::array(1,
                       json::object{{"name", family_ == Family::execution ? "execute" : "evaluate"},
                                    {"inputSchema", {{"type", "object"}}}});
  }

  json::value call(const json::value& /*tool*/, const json::object& arguments) override {
    if (string_at(arguments, "/route/assignment_type") != "coding") {
      throw Error{Code::usage,
                  {"Homeroom's own agents work on code, and this is a writing assignment",
                   "Choose another agent."}};
    }
    const Project project = generate_();
    return family_ == Family::execution ? run_tests(context_, project.content)
                                        : check_names(project);
  }

 private:
  Context& context_;
  Family family_;
  std::function<Project()> generate_;
};

}  // namespace

std::unique_ptr<mcp::ToolSource> built_in_agent(Context& context, Family family,
                                                std::function<Project()> generate) {
  return std::make_unique<BuiltIn>(context, family, std::move(generate));
}

}  // namespace homeroom::delegation
