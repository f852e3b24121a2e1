#include <fmt/core.h>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "grading/spec/formats.hpp"

namespace homeroom::grading {
namespace {

// Moves the commands that install packages, which need the network, from `setup` to `installs`.
std::string without_installs(const std::string& setup, std::vector<std::string>& installs) {
  static const Pattern command{R"([^;&|\n]+)"};
  static const Pattern install{
      R"(^[^#]*(\b(pip3?|apt|apt-get|npm|yarn|gem) +(-\S+ +)*(install|ci|i|update|upgrade)\b|install\.packages))"};
  static const Pattern needs_the_project{R"( ["']?\.(\[|/? |/?$)|\$|^(if|then|else|do) )"};
  return command.replace(replace_all(setup, "\\\n", " "), [&](const Pattern::Match& match) {
    const std::string text{trim(match[0])};
    if (!install.found_in(text) || needs_the_project.found_in(text)) return std::string{match[0]};
    add_once(installs, {text});
    return std::string{" true "};
  });
}

// GitHub has a recent Gradle, and Debian's is from 2017. So the template's wrapper stands in for
// it, from 7.3 on, which is the first to run on Java 17.
void use_gradle_wrapper(Part& part, Files& repository) {
  static const Pattern command{R"((?m)(^|[;&|(])\s*gradle(\s|$))"};
  static const Pattern recent{R"((?m)^distributionUrl.*gradle-(7\.[3-9]|[89]|\d\d))"};
  constexpr char jar[] = "gradle/wrapper/gradle-wrapper.jar";
  constexpr char properties[] = "gradle/wrapper/gradle-wrapper.properties";
  if (!repository.contains("gradlew") || !repository.contains(jar) ||
      !repository.contains(properties) || !recent.found_in(repository[properties].bytes))
    return;
  for (const char* path : {"gradlew", jar, properties}) part.files.insert(repository.extract(path));
  part.files["gradlew"].executable = true;
  for (Test& test : part.tests) {
    for (std::string* text : {&test.before, &test.command})
      *text = command.replace(*text, [](const Pattern::Match& match) {
        return fmt::format("{} /tmp/work/gradlew{}", match[1], match[2]);
      });
  }
}

}  // namespace

Test classroom_step(const std::string& name, double points, double seconds) {
  seconds = std::min(seconds, 6 * 3600.0);
  return {.kind = Test::Kind::step,
          .name = one_line(name),
          .points = std::clamp(points, 0.0, most_points),
          .limits = sandbox_limits({.cpu_seconds = seconds,
                                    .wall_seconds = seconds,
                                    .memory_mb = 2048,
                                    .output_mb = 64,
                                    .processes = 256},
                                   nullptr)};
}

Part part_of_steps(const Message& name, std::vector<Test> steps, Files repository) {
  const auto refuse = [&](const std::string& cause) {
    throw Error{
        Code::invalid_input,
        {compose("{} {}", name, cause), "Give each test a name and a command, as Classroom does."}};
  };
  Part part{.disk_mb = 1024, .tests = std::move(steps)};
  std::vector<std::string> installs;
  if (part.tests.empty()) refuse("holds no tests");
  for (Test& test : part.tests) {
    if (trim(test.command).empty())
      refuse(fmt::format("has no run command in test {}", &test - part.tests.data() + 1));
    if (const auto fault = test.comparison.fault_in(test.output.value_or("")))
      refuse(fmt::format("in \"{}\": {}", test.name, *fault));
    static const Pattern reads_history{R"(\bgit (log|shortlog|rev-list|branch|tag|show|reflog)\b)"};
    if (!test.step.is_required && reads_history.found_in(test.command) &&
        !(test.before + test.command).contains("git init"))
      throw Error{
          Code::invalid_input,
          {compose("In {}, the test \"{}\" reads git's history, which is not part of a submission",
                   name, test.name),
           "Take that test out, and mark it by hand as a criterion. Nothing was graded."}};
    test.before = without_installs(test.before, installs);
    test.command = without_installs(test.command, installs);
    part.mentions += test.before + '\n' + test.command + '\n';
  }
  // Classroom's form leaves the points null unless they are typed in.
  if (std::ranges::all_of(part.tests, [](const Test& test) { return test.points == 0; })) {
    for (Test& test : part.tests) test.points = test.step.is_required ? 0 : 1;
  }

  use_gradle_wrapper(part, repository);
  // Students could edit the tests in their copies of the template, so the staff's replace them.
  static const Pattern checks_something{R"((?i)assert|expect|check|require|should|test_that)"};
  static const Pattern runs_program{
      R"(\b(python3?|pytest|node|npm|java|gcc|make|diff|subprocess|import main)\b)"};
  static const Pattern build_file{
      R"((?i)(^|/)(makefile|CMakeLists\.txt|pom\.xml|build\.gradle|package\.json)$)"};
  static const Pattern package_list{
      R"((^|/)(requirements[^/]*\.txt|package(-lock)?\.json|yarn\.lock|Gemfile(\.lock)?)$)"};
  Files lists;
  for (auto& [path, content] : repository) {
    if (package_list.found_in(path)) lists[path] = content;
    if (build_file.found_in(path)) part.fallback_files[path] = content;
    // A test file that checks nothing is a stub for the student to fill in.
    const bool is_code =
        std::ranges::any_of(languages(), [&](auto& each) { return each.is_source(path); });
    static const Pattern checker{
        R"((?i)(^|/)\w*(grade|check|verify|judge|tests?|runner)\w*\.\w+$|\.sh$)"};
    const bool is_run = std::ranges::any_of(part.tests, [&](const Test& test) {
      return std::ranges::any_of(
          split(test.before + ' ' + test.command, " ;&|"),
          [&](const std::string& word) { return word == path || word == "./" + path; });
    });
    // What a script would install for each student is then there already.
    static const Pattern shell_script{R"(^#!.*sh\b)"};
    if (is_run && (extension_of(path) == "sh" || shell_script.found_in(content.bytes))) {
      without_installs(content.bytes, installs);
      content.executable = true;
      part.fallback_files[path] = content;
    }
    // A script with next to nothing in it is the student's to write.
    const bool is_checker =
        is_run && checker.found_in(path) &&
        (checks_something.found_in(content.bytes) || runs_program.found_in(content.bytes));
    if (is_checker ||
        (looks_like_test(path) && (!is_code || checks_something.found_in(content.bytes)))) {
      part.files[path] = std::move(content);
    } else {
      part.mentions += path + '\n';
      part.starter[path] = std::move(content);
    }
  }

  if (!installs.empty()) part.setup = {"set -e\n" + join(installs, "\n"), std::move(lists)};
  return part;
}

}  // namespace homeroom::grading
