#include "grading/reuse.hpp"

#include <fmt/format.h>

#include <set>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "grading/commands.hpp"
#include "grading/feedback.hpp"
#include "grading/runners/runners.hpp"

namespace homeroom::grading {
namespace {

void add_files(Sha256& hash, const Files& files) {
  hash.add_field(std::to_string(files.size()));
  for (const auto& [path, file] : files) {
    hash.add_field(path + (file.executable ? '*' : ' '));
    hash.add_field(file.bytes);
  }
}

void add_list(Sha256& hash, const std::vector<std::string>& items) {
  hash.add_field(std::to_string(items.size()));
  for (const std::string& each : items) hash.add_field(each);
}

std::string text_of(const std::optional<std::string>& text) { return text ? '+' + *text : ""; }

// Every member is named here, so that a new one does not compile until it has been thought about.
std::string digest_of_test(const Test& test) {
  const auto& [kind, name, points, hidden, files, limits, input, output, comparison, call, before,
               expect, raises, expected_value, args, exit_code, errors, output_files, command,
               junit, cases, weights, step, digest] = test;
  const auto& [cpu, wall, memory, output_bytes, processes, start] = limits;
  const auto& [mode, tolerance, trims_ends, means_a_piece] = comparison;
  Sha256 hash;
  add_list(hash,
           {fmt::format("{} {} {} {} {} {} {} {}", static_cast<int>(kind), exit_code.value_or(-1),
                        cpu, wall, memory, output_bytes, processes, start),
            fmt::format("{} {} {} {}", static_cast<int>(mode), tolerance.value_or(-1), trims_ends,
                        means_a_piece),
            input, text_of(output), call, before, text_of(expect), text_of(raises), text_of(errors),
            command, junit});
  for (const auto* list : {&expected_value, &args, &cases}) add_list(hash, *list);
  add_files(hash, files);
  for (const auto& [path, text] : output_files) add_list(hash, {path, text});
  return hash.hex();
}

// Whether this code might change something that the next call in the process could see. The runners
// load the student's own modules afresh, so that takes a library or a trick. When in doubt, it
// might.
bool may_leave_state(std::string_view code, const Language& language,
                     const std::set<std::string, std::less<>>& own_modules) {
  if (language.shared_state.found_in(code)) return true;
  static const Pattern word{R"([\w./-]+)"};
  std::set<std::string_view> imported_names;
  if (!language.imports) return false;
  for (const auto& match : language.imports->find_all(code)) {
    for (const auto name : word.occurrences(match[0], -1)) imported_names.insert(name);
    for (const std::string& listed : split(fmt::format("{}{}", match[1], match[2]), ",")) {
      const auto words = split(listed, " \t\r.");
      if (trim(listed).starts_with('.') || words.empty()) continue;
      if (!own_modules.contains(words[0]) &&
          std::ranges::count(language.stateless_modules, words[0]) == 0)
        return true;
    }
  }
  static const Pattern member_set{R"(\b(\w+)(?:\.\w+)+\s*[-+*/|]?=[^=])"};
  return !imported_names.empty() &&
         std::ranges::any_of(member_set.find_all(code),
                             [&](const auto& match) { return imported_names.contains(match[1]); });
}

bool may_leave_state(const Part& part, const Submission& arranged) {
  std::set<std::string, std::less<>> own_modules;
  std::vector<std::string_view> texts{part.prelude};
  for (const Files* files : {&arranged.files, &part.files, &part.fallback_files}) {
    for (const auto& [path, file] : *files) {
      if (!part.language->is_source(path)) continue;
      own_modules.emplace(without_extension(path.substr(0, path.find('/'))));
      texts.push_back(file.bytes);
    }
  }
  for (const Test& test : part.tests) {
    if (test.kind == Test::Kind::call) texts.insert(texts.end(), {test.before, test.call});
  }
  return std::ranges::any_of(texts, [&](std::string_view code) {
    return !code.empty() && may_leave_state(code, *part.language, own_modules);
  });
}

}  // namespace

void add_digests(Part& part) {
  if (part.language == nullptr) return;
  for (Test& test : part.tests) test.digest = digest_of_test(test);
  // Their outputs are compared with each other, so they run again together.
  std::string together;
  for (const Test& test : part.tests) together += test.looks_for_text() ? test.digest : "";
  together = sha256_hex(together);
  for (Test& test : part.tests) test.digest += test.looks_for_text() ? together : "";
  Sha256 hash;
  add_list(hash, {part.language->name, part.prelude, part.setup ? part.setup->script : "",
                  part.image.value_or("") + part.image_digest,
                  fmt::format("{} {} {}", part.disk_mb, part.has(Test::Kind::suite),
                              part.solution.has_value())});
  add_files(hash, part.files);
  add_files(hash, part.fallback_files);
  if (part.setup) add_files(hash, part.setup->files);
  part.digest = hash.hex();
}

std::vector<std::string> keys_for(const Part& part, const Submission& arranged) {
  Sha256 hash;
  add_list(hash, {part.digest, arranged.entry});
  add_list(hash, arranged.own_tests);
  for (const auto& [place, target] : arranged.links) add_list(hash, {place, target});
  add_files(hash, arranged.files);
  for (const sandbox::Program& build : build_attempts(part, arranged)) add_list(hash, build.words);
  const std::string common = hash.hex();

  Sha256 calls;
  const bool calls_depend = part.has(Test::Kind::call) && may_leave_state(part, arranged);
  for (const Test& test : part.tests) {
    if (calls_depend && test.kind == Test::Kind::call)
      calls.add_field(test.digest + (test.hidden ? '*' : ' '));
  }
  const std::string all_calls = calls.hex();
  const std::string run_command = join(run_program(part, arranged).words, "\n");

  std::vector<std::string> keys;
  std::size_t call_number = 0;
  for (const Test& test : part.tests) {
    const std::string more = test.kind == Test::Kind::program ? run_command
                             : test.kind == Test::Kind::call && calls_depend
                                 ? all_calls + std::to_string(++call_number)
                                 : "";
    keys.push_back(sha256_hex(common + test.digest + more).substr(0, 20));
  }
  return keys;
}

std::vector<TestResult> reused_results(const TestReport& earlier, const std::string& key,
                                       const Test& test) {
  const auto kept = std::ranges::find(earlier.keys, key, &TestKey::key);
  if (kept == earlier.keys.end()) return {};
  const auto first = earlier.tests.begin() + kept->first;
  std::vector<TestResult> results{first, first + kept->count};
  std::vector<std::string> cases;
  cases.reserve(results.size());
  for (const TestResult& each : results)
    cases.emplace_back(trim(std::string_view{each.name}.substr(kept->name_size), ": "));
  const std::vector<double> points = points_of_cases(test, cases);
  for (auto next = points.begin(); TestResult & each : results) {
    each.name.replace(0, kept->name_size, test.name);
    each.max_points = *next++;
    each.points = each.status == TestStatus::passed ? each.max_points : 0;
    each.hidden = blank_result(test).hidden;
  }
  return results;
}

}  // namespace homeroom::grading
