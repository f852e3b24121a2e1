#include "scaffold/wanted_sources.hpp"

#include <fmt/core.h>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "scaffold/wording.hpp"

namespace homeroom::scaffold {
namespace {

using Passages = std::vector<brief::TextBlock>;

// What may be said before a file's name, and how long before.
struct Request {
  std::string_view verbs;
  int reach;
};
constexpr Request to_hand_in{
    "submit|upload|hand in|turn in|create|write|implement|complete|put|save|named|called", 80};
constexpr Request to_work_on{
    "submit|upload|(hand|turn)(ed)? in|creat(e|ing)|write|implement|complete|define|put|save|"
    "named?|called|calling it|go(es)? in|your (code|\\w+ tests)",
    140};
constexpr Request to_create{"creat(e|ing)|new (file|module)|write an?|file (named|called)", 80};

bool is_asked_for(const Passages& passages, const std::string& path, Request how) {
  const Pattern request{
      fmt::format(R"((?i)\b({})\b([^.!?]|\.\w){{0,{}}}\Q{}\E)", how.verbs, how.reach, path)};
  static const Pattern example{R"((?i)\b(e\.g\.|for example|such as|like|optional|may|could)\W)"};
  return std::ranges::any_of(passages, [&](const brief::TextBlock& each) {
    if (each.is_code) return false;
    const std::string text = each.lead_in + ' ' + each.text;
    const auto match = request.find(text);
    return match && !example.found_in((*match)[0]) && !speaks_of_option(text);
  });
}

// As in "Read stack.c", or "We have provided a tester.py".
bool is_spoken_of_as_there(const Passages& passages, const std::string& path) {
  const Pattern said{
      R"((?i)\b((we|i)( have|.ve)?( \w+)? (provided?|given?|supply|supplied)|read|look at|compile and run|copy the file|the (given|provided|supplied)))"
      R"(( (an?|the|you|with|through|file|program|script|source code for))* ["“`]?\Q)" +
      path + R"(\E)"};
  return std::ranges::any_of(passages, [&](const auto& each) { return said.found_in(each.text); });
}

// An empty file would stand in the way of the course's own, and as a test would pass any work.
bool is_supplied(const Passages& passages, const std::string& path) {
  return is_said_of(passages, path, "(do not|don.t|not to) (modify|change|edit)",
                    "(which |that )?(is|has been) (provided|given|supplied)") ||
         (is_test(path) &&
          is_said_of(passages, path, "provided|given|supplied|download", "we provide")) ||
         (is_spoken_of_as_there(passages, path) && !is_asked_for(passages, path, to_work_on));
}

bool speaks_of_starter(const Passages& passages) {
  static const Pattern starter{
      R"((?i)\b(no |any |without )?((starter|skeleton|starting|scaffolding|provided) (code|files|project|repo\w*)|files to download|(lab|code) template)\b( below)?)"};
  return std::ranges::any_of(passages, [&](const brief::TextBlock& each) {
    const auto match = each.is_code ? std::nullopt : starter.find(each.text);
    return match && (*match)[1].empty() && (*match)[6].empty();
  });
}

}  // namespace

bool is_test(std::string_view path) {
  static const Pattern test{
      R"((^|/)tests?/|(^|/)test[_-][^/]*$|[_.]test\.\w+$|Tests?\.java$|conftest\.py$)"};
  return test.found_in(path);
}

bool is_said_of(const Passages& passages, const std::string& path, std::string_view before,
                std::string_view after) {
  const Pattern said{fmt::format(R"((?i)\b(?:{1})[^.]{{0,40}}\b\Q{0}\E|\Q{0}\E`?,? (?:{2})\b)",
                                 path, before, after)};
  return std::ranges::any_of(passages, [&](const auto& each) { return said.found_in(each.text); });
}

bool asks_for_file(const Passages& passages, const std::string& path) {
  return is_asked_for(passages, path, to_hand_in);
}

Wanted wanted_sources(const Passages& passages, const std::vector<std::string>& named,
                      bool has_code) {
  std::vector<std::string> own = named;
  std::erase_if(own, [&](const std::string& path) { return is_supplied(passages, path); });
  const auto those = [&](Request how) {
    std::vector<std::string> paths = own;
    std::erase_if(paths, [&](auto& path) { return !is_asked_for(passages, path, how); });
    return paths;
  };
  if (has_code) return {those(to_hand_in)};
  // A short brief names a file only to ask for it. A long one also describes, and gives examples.
  constexpr std::size_t long_brief = 2000;
  std::size_t size = 0;
  for (const brief::TextBlock& each : passages) size += each.text.size();
  if (size < long_brief) return {std::move(own)};
  std::vector<std::string> asked = those(to_work_on);
  const bool edits_a_file = std::ranges::any_of(named, [&](const std::string& path) {
    return is_said_of(passages, path, "modify|edit|you will find", "file (defines|contains)") &&
           !is_asked_for(passages, path, to_create);
  });
  if (edits_a_file || speaks_of_starter(passages) || named.size() >= asked.size() + 3)
    return {those(to_create), true};
  return {asked.empty() ? std::move(own) : std::move(asked)};
}

}  // namespace homeroom::scaffold
