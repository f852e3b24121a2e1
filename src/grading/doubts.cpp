#include "grading/doubts.hpp"

#include <fmt/format.h>

#include "base/archive.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::grading {
namespace {

// Whether the file is here under another path, or may be in an archive or have been one.
bool may_be_misplaced(std::string_view path, const Submission& handed_in, const Spec& spec) {
  const std::string name = fold(file_name_of(replace_all(path, "\\", "/")));
  const auto holds_it = [&](const Files& files) {
    return std::ranges::any_of(
        files, [&](const auto& each) { return fold(file_name_of(each.first)) == name; });
  };
  return is_archive_name(name) || holds_it(handed_in.files) ||
         std::ranges::any_of(handed_in.files,
                             [](const auto& each) { return is_archive_name(each.first); }) ||
         std::ranges::any_of(spec.parts, [&](const Part& part) {
           return holds_it(part.files) || holds_it(part.starter);
         });
}

bool is_own_module(const std::string& module, const Submission& handed_in, const Spec& spec) {
  const auto holds_it = [&](const Files& files) {
    return std::ranges::any_of(files, [&](const auto& each) {
      return std::ranges::count(split(each.first, "/."), module) > 0;
    });
  };
  return module == "main" || holds_it(handed_in.files) ||
         std::ranges::any_of(spec.parts, [&](const Part& part) {
           return part.mentions.contains(module + ".py") || holds_it(part.files);
         });
}

std::optional<Flag> doubt_of_version(const std::string& said, const Submission& handed_in,
                                     const Spec& spec) {
  static const Pattern missing{
      R"(module '([\w.]+)' has no attribute '(\w+)'|cannot import name '(\w+)' from '([\w.]+))"};
  const auto match = missing.find(said);
  if (!match) return std::nullopt;
  const std::string name =
      fmt::format("{}{}.{}{}", (*match)[1], (*match)[4], (*match)[2], (*match)[3]);
  const std::string module = name.substr(0, name.find('.'));
  // These hardly change, so a name that they lack is a slip.
  const bool is_settled =
      one_of(module, {"math", "random", "datetime", "time", "string", "sys", "re"}) &&
      !one_of(name, {"math.sumprod", "math.fma"});
  if (is_settled || is_own_module(module, handed_in, spec)) return std::nullopt;
  return Flag{
      FlagCode::missing_library,
      fmt::format("The code uses {}, which may be only in another version of {}.", name, module),
      name};
}

bool differs_only_outside_ascii(const std::string& expected, const std::string& actual) {
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  const auto ascii_of = [&](const std::string& text) {
    std::string kept;
    std::ranges::copy_if(text, std::back_inserter(kept), is_ascii);
    return one_line(kept);
  };
  return !std::ranges::all_of(expected, is_ascii) && !std::ranges::all_of(actual, is_ascii) &&
         one_line(expected) != one_line(actual) &&
         (ascii_of(expected) == ascii_of(actual) ||
          (fold(expected) == fold(actual) && ascii_lower(expected) != ascii_lower(actual)));
}

std::optional<Flag> doubt_about(const TestResult& test, const Submission& handed_in,
                                const Spec& spec) {
  static const Pattern unknown_command{R"(bash: line \d+: (.{1,100}): command not found)"};
  static const Pattern missing_library{
      R"((?:No module named|Cannot find (?:module|package)|there is no package called) ['‘]?([\w@][^'’\s]{0,60}))"};
  static const Pattern missing_file{
      R"((?:No such file or directory: '|no such file or directory, open '|can(?:not|'t) open file '|FileNotFoundException: |NoSuchFileException: )([^'\n(]{1,200})|(\S{1,200}\.\w+): No such file or directory)"};
  const std::string said = test.message.value_or("") + '\n' + test.log.value_or("");
  if (const auto match = unknown_command.find(said))
    return Flag{FlagCode::unknown_command,
                fmt::format("A test runs \"{}\", which is not a command here.", (*match)[1]),
                std::string{(*match)[1]}};
  if (const auto match = missing_library.find(said)) {
    const std::string name{(*match)[1]};
    if (name.contains('.') && is_own_module(name.substr(0, name.find('.')), handed_in, spec))
      return Flag{
          FlagCode::misplaced_file,
          fmt::format("The code needs \"{}\", which was not handed in, or is in another place.",
                      name),
          name};
    return Flag{FlagCode::missing_library,
                fmt::format("The code needs \"{}\", which is neither handed in nor installed. If "
                            "it is allowed, add it to the spec's setup.",
                            name),
                name};
  }
  // A notebook's log tells of its other cells, which may be the teacher's.
  if (auto doubt = doubt_of_version(
          said.contains(" failed with ") ? test.message.value_or("") : said, handed_in, spec))
    return doubt;
  if (auto doubt = doubt_of_system(said)) return doubt;
  static const Pattern starts_itself{R"(reading from stdin|SystemExit|\bargv\b)"};
  if (said.contains("during collection") && starts_itself.found_in(said))
    return Flag{FlagCode::unsure_verdict,
                fmt::format("\"{}\" may have failed only because the script starts itself as it "
                            "is imported.",
                            test.name),
                test.name};
  if (said.contains("unsupported locale setting") || said.contains("using the 'C' locale"))
    return Flag{FlagCode::missing_library,
                "The code needs a country's locale, which is not installed.", "locale"};
  if (const auto match = missing_file.find(said)) {
    const std::string path{trim((*match)[1].empty() ? (*match)[2] : (*match)[1])};
    if (may_be_misplaced(path, handed_in, spec))
      return Flag{
          FlagCode::misplaced_file,
          fmt::format("The code could not open {}, which may only be in another place here.", path),
          path};
  }
  if (said.contains("UnicodeDecodeError") || said.contains("invalid multibyte") ||
      said.contains("MalformedInputException") ||
      differs_only_outside_ascii(test.expected.value_or(""), test.actual.value_or("")))
    return Flag{FlagCode::encoding,
                fmt::format("\"{}\" may have failed only because a file is in another encoding.",
                            test.name)};
  const bool is_proven =
      std::ranges::all_of(spec.parts, [](const Part& part) { return part.solution.has_value(); });
  return is_proven ? std::nullopt : doubt_of_network(said);
}

}  // namespace

std::optional<Flag> doubt_of_system(std::string_view said) {
  static const Pattern too_old{
      R"(docs\.gradle\.org/4\.|invalid (source|target) release|release version \d+ not supported|UnsupportedClassVersionError|No matching toolchains|Cannot find a Java installation)"};
  if (too_old.found_in(said))
    return Flag{FlagCode::missing_library,
                "The project may need a newer Java or Gradle than this system has. Name an image "
                "that has it, with {--image}.",
                "java"};
  if (!said.contains("not a git repository")) return std::nullopt;
  return Flag{FlagCode::misplaced_file,
              "A test reads git's history, which is not part of a submission.", ".git"};
}

std::optional<Flag> doubt_of_network(std::string_view said) {
  static const Pattern offline{
      "(?i)could not resolve|temporary failure (in name resolution|resolving)|name or service not "
      "known|"
      "network is unreachable|UnknownHostException|EAI_AGAIN|unable to locate package|no matching "
      "distribution"};
  if (!offline.found_in(said)) return std::nullopt;
  return Flag{FlagCode::no_network,
              "Something tried to reach the network, which grading lacks, and tests may have "
              "failed for that alone. "
              "Move the download to the setup, or show that it does no harm with {--solution}."};
}

Flags doubts_about(const TestReport& report, const Submission& handed_in, const Spec& spec) {
  std::vector<const TestResult*> unsure;
  std::optional<Flag> doubt;
  for (const TestResult& test : report.tests) {
    if (test.unsure) unsure.push_back(&test);
    if (!doubt && test.status != TestStatus::passed) doubt = doubt_about(test, handed_in, spec);
  }
  for (const TestResult& rule : report.rules) {
    if (rule.unsure) unsure.push_back(&rule);
  }
  Flags flags;
  if (!unsure.empty()) {
    std::vector<std::string> names;
    names.reserve(unsure.size());
    for (const TestResult* test : unsure) names.push_back('"' + test->name + '"');
    flags.push_back(
        {FlagCode::unsure_verdict,
         fmt::format("The verdict on {} may be wrong. {}", shorten(join(names, ", "), 300),
                     unsure.front()->message.value_or("")),
         unsure.front()->name});
  }
  if (doubt) flags.push_back(std::move(*doubt));
  return flags;
}

}  // namespace homeroom::grading
