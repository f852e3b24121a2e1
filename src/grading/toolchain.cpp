#include "grading/toolchain.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "grading/commands.hpp"

namespace homeroom::grading {
namespace {

// Our own bin holds only wrappers, which are no use without the real programs.
constexpr char probe[] = R"(
PATH=${PATH#/homeroom/bin:}
for tool; do
  case $tool in
    sudo) ;;
    python) ;;
    "python3 -m "*) python3 -c 'import importlib.util as u, sys; exit(not u.find_spec(sys.argv[1]))' "${tool##* }" || echo "$tool" ;;
    *) path=$(command -v "$tool") && [[ $path != /* || -x $path ]] && found+=("$path") || echo "$tool" ;;
  esac
done
stat -L -c '%n %s %Y' "${found[@]}" /usr/lib/python3/dist-packages /usr/local/lib/*/*-packages /usr/include >&2 2>/dev/null
)";

std::string package_of(const std::string& tool) {
  for (const Language& language : languages()) {
    if (language.tools.contains(tool)) return language.tools.at(tool);
  }
  static const std::map<std::string, std::string> others{{"pytest", "python3-pytest"},
                                                         {"python3 -m pytest", "python3-pytest"},
                                                         {"python3 -m IPython", "python3-ipython"},
                                                         {"mvn", "maven"},
                                                         {"npm", "npm"},
                                                         {"npx", "npm"},
                                                         {"gradle", "gradle"},
                                                         {"cargo", "cargo"},
                                                         {"cmake", "cmake"},
                                                         {"clang", "clang"},
                                                         {"clang++", "clang"},
                                                         {"valgrind", "valgrind"}};
  return others.contains(tool) ? others.at(tool) : "";
}

bool is_known_and_absent(const std::string& tool) {
  return !package_of(tool).empty() && !tool.contains(' ') &&
         std::ranges::none_of(
             std::array{"/usr/bin/", "/usr/local/bin/", "/usr/local/go/bin/"},
             [&](const char* folder) { return std::filesystem::exists(folder + tool); });
}

// On GitHub it gets the latest of each, where this machine's old copy would satisfy pip.
bool installs_python_libraries(const Part& part) {
  static const Pattern install{R"(\bpip3? +install +(.*))"};
  static const Pattern no_library{R"(-.*|pytest|pip|wheel|setuptools)"};
  for (const auto& match : install.find_all(part.setup->script)) {
    for (const std::string& word : split(match[1], " ")) {
      const auto list = part.setup->files.find(word);
      if (!std::ranges::all_of(list != part.setup->files.end() ? split(list->second.bytes, "\r\n")
                                                               : std::vector{word},
                               [](const std::string& each) { return no_library.matches(each); }))
        return true;
    }
  }
  return false;
}

}  // namespace

std::vector<std::string> tools_needed(const Part& part) {
  static const Pattern literal{R"('[^']*'|"(?:[^"\\]|\\.)*"|(?s:<<.*)|#.*|\\\n|\{\w+\}|>&)"};
  static const Pattern first_word{
      R"((?m)(?:^|[;&|])\s*(?:\w+=\S*\s+)*([A-Za-z][\w+.-]*)(?:[\s;]|$))"};
  static const Pattern pytest{R"(\bpython3? -m pytest\b)"};
  std::vector<std::string> commands;
  std::set<std::string> tools;
  if (part.language != nullptr) {
    for (const auto& [tool, package] : part.language->tools) {
      if (!part.build && !part.tests.empty()) tools.insert(tool);
    }
    commands = {build_command(part), part.run.value_or(""),
                part.has(Test::Kind::call) ? part.language->calls : ""};
    if (part.has(Test::Kind::program) && !part.run) commands.push_back(part.language->run);
  }
  for (const Test& test : part.tests) {
    if (test.kind == Test::Kind::cell) continue;
    commands.insert(commands.end(),
                    {test.command, test.kind == Test::Kind::step ? test.before : ""});
  }
  for (const auto& command : commands) {
    const std::string bare = literal.replace(command, [](const auto&) { return "_"; });
    for (const auto& match : first_word.find_all(bare)) {
      const bool is_defined_here = bare.contains(fmt::format("{}()", match[1])) ||
                                   bare.contains(fmt::format("function {}", match[1]));
      if (!is_defined_here) tools.emplace(match[1]);
    }
    if (pytest.found_in(command)) tools.emplace("python3 -m pytest");
    if (command.contains("gradlew") || command.contains("mvnw")) tools.emplace("javac");
  }
  return {tools.begin(), tools.end()};
}

bool uses_build_tool(std::string_view command) {
  static const Pattern tool{R"(\b(mvnw?|gradlew?|cargo|sbt|go (test|build|run|mod))\b)"};
  return tool.found_in(command);
}

bool fetches_while_testing(const Part& part) {
  static const Pattern installer{R"(\b(npm|npx|yarn|pip3? install)\b)"};
  std::string commands = part.build.value_or("");
  for (const Test& test : part.tests)
    commands += '\n' + test.command + '\n' + (test.kind == Test::Kind::step ? test.before : "");
  for (const Files* files : {&part.files, &part.fallback_files}) {
    for (const auto& [path, file] : *files) {
      const bool is_script =
          extension_of(path) == "sh" || path == "run_autograder" || file.bytes.starts_with("#!");
      if (part.is_imported() && is_script &&
          (path != "setup.sh" || !part.has(Test::Kind::autograder)))
        commands += '\n' + file.bytes;
    }
  }
  return uses_build_tool(commands) || installer.found_in(commands);
}

void choose_system(Part& part) {
  const bool keeps_cache =
      part.language != nullptr && !part.language->setup.empty() && !part.tests.empty();
  // GitHub's machines have them all, and a server's teacher cannot install one.
  const bool needs_system =
      part.has(Test::Kind::step) && (std::ranges::any_of(tools_needed(part), is_known_and_absent) ||
                                     (part.setup && installs_python_libraries(part)));
  if (!part.setup && (part.image || needs_system || keeps_cache || fetches_while_testing(part)))
    part.setup.emplace();
  if (keeps_cache)
    part.setup->script += fmt::format("\n(exit $?) && (\n{}\n)", part.language->setup);
  static const Pattern installs{R"((?m)^[^#\n]*\b(apt|apt-get|dpkg) )"};
  if (!part.setup || part.image || !(needs_system || installs.found_in(part.setup->script))) return;
  part.image = "";
  // On this machine's toolchains it would have had these without asking.
  std::set<std::string> packages;
  for (const std::string& tool : tools_needed(part)) packages.insert(package_of(tool));
  if (part.language != nullptr && part.language->name == "python")
    packages.insert("python3-ipython");
  if (part.setup->script.contains("npm ")) packages.insert("npm");
  if (part.setup->script.contains("Rscript")) packages.insert("r-base-dev");
  part.setup->script.insert(0, fmt::format("apt-get install -y -qq --no-install-recommends {}\n",
                                           fmt::join(packages, " ")));
}

Toolchain inspect_toolchain(sandbox::Sandbox& sandbox, const std::vector<std::string>& tools) {
  sandbox::Program program = sandbox::shell_program(probe);
  program.words.emplace_back("probe");
  program.words.insert(program.words.end(), tools.begin(), tools.end());
  program.limits = {.cpu_seconds = 10,
                    .wall_seconds = 20,
                    .memory_bytes = 256 * limits::megabyte,
                    .output_bytes = limits::megabyte,
                    .processes = 16};
  const sandbox::Outcome outcome = sandbox::Cell{sandbox}.run(program);

  Toolchain toolchain{.fingerprint = outcome.errors};
  const auto missing = split(outcome.output, "\n");
  std::set<std::string> packages;
  for (const auto& tool : missing)
    packages.insert(package_of(tool).empty() ? tool : package_of(tool));
  if (!missing.empty()) {
    toolchain.missing = fmt::format(
        "{0} is not installed under /usr, which is all that the sandbox sees. Install it with "
        "`sudo apt install {1}`, or, if the spec has a system of its own, in its setup.",
        join(missing, ", "), join(std::vector<std::string>{packages.begin(), packages.end()}, " "));
  }
  return toolchain;
}

}  // namespace homeroom::grading
