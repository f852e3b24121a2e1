#include "grading/preflight.hpp"

#include <fmt/format.h>

#include "base/assets.hpp"
#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "grading/commands.hpp"
#include "grading/doubts.hpp"
#include "grading/intake/roster.hpp"
#include "grading/leftovers.hpp"
#include "grading/reuse.hpp"

namespace homeroom::grading {
namespace {

[[noreturn]] void refuse_test(const Test& test, const std::string& fault) {
  throw Error{Code::invalid_input,
              {fmt::format("In the test \"{}\", {}", test.name, fault),
               "Correct the spec. Nothing was graded."}};
}

// The language itself reads each expected value, and checks each call's syntax, in a cell that
// holds no submission.
void evaluate_expectations(Part& part, sandbox::Sandbox& sandbox) {
  const std::map<std::string, std::string> unevaluated{{"python", "(lambda: ({}\n)) and 0"},
                                                       {"javascript", "(async () => ({}\n)) && 0"},
                                                       {"typescript", "(async () => ({}\n)) && 0"},
                                                       {"r", "is.function(function() {{{}\n}})"}};
  sandbox::Cell cell{sandbox};
  Workbench bench{cell, part, "nothing." + part.language->extensions.front(), {}};
  cell.write(bench.entry, {});
  for (const auto& [path, file] : part.files) cell.write(path, file);
  cell.link_prepared_files();
  cell.take_snapshot();

  std::vector<Test*> tests;
  std::vector<Test> probes;
  for (Test& test : part.tests) {
    if (test.kind != Test::Kind::call) continue;
    tests.push_back(&test);
    Test probe{.limits = test.limits,
               .call = fmt::format(fmt::runtime(unevaluated.at(part.language->name)),
                                   trim(trim(test.call), ";"))};
    probe.limits.start_seconds += 10;
    probes.push_back(probe);
    probe.call = test.expect.value_or("0");
    probes.push_back(probe);
  }
  std::vector<const Test*> batch;
  std::ranges::transform(probes, std::back_inserter(batch),
                         [](const Test& probe) { return &probe; });
  const auto records = run_call_batch(bench, batch).records;
  for (std::size_t index = 0; index < probes.size(); ++index) {
    Test& test = *tests[index / 2];
    const char* what = index % 2 == 0 ? "the call or the prelude" : "expect";
    if (index >= records.size())
      refuse_test(test, fmt::format("{} does not finish within the limits", what));
    if (records[index].outcome != "returned")
      refuse_test(test, fmt::format("{} is not valid {}: {}", what, part.language->title,
                                    records[index].shown));
    if (std::ranges::count(records[index].value, "?") > 0)
      refuse_test(test, "expect is an object that cannot be compared; use plain values");
    test.expected_value = records[index].value;
  }
}

// Wherever the language's compiler is started by some other command, such as make.
void warm_up_compiler(const Part& part, sandbox::Sandbox& sandbox) {
  const Language& language = *part.language;
  const bool starts_it =
      part.has(Test::Kind::suite) ||
      (part.build &&
       sandbox::shell_program(replace_all(*part.build, "{sources}", "a")).words[0] == "/bin/bash");
  if (!language.warm_up.empty() && starts_it)
    part.compiler_cache->make(
        "compiler-cache", sandbox,
        {{language.entry, {std::string{asset("languages/" + language.name + "/sample")}}}},
        language.warm_up);
}

[[noreturn]] void refuse_solution(const std::string& fault) {
  throw Error{Code::invalid_input,
              {"The spec's own solution " + fault,
               "Correct the spec or the solution. Nothing was graded. {?terminal}If its tests "
               "download anything, run {homeroom prepare} with the solution first."}};
}

void discover_suites(Part& part, sandbox::Sandbox& sandbox) {
  if (part.is_imported()) return;
  const Submission solution = arrange({.files = *part.solution}, part);
  if (solution.entry.empty()) refuse_solution("has no " + part.language->title + " file");
  for (Test& test : part.tests) {
    if (test.kind != Test::Kind::suite || !test.cases.empty()) continue;
    sandbox::Cell cell{sandbox};
    Workbench bench{cell, part, solution.entry, run_program(part, solution)};
    if (const auto complaint = set_up(bench, solution))
      refuse_solution("does not build: " + *complaint);
    test.cases = discover_cases(bench, test);
  }
}

void require_fitting_system(const TestResult& test) {
  const auto doubt = doubt_of_system(test.log.value_or(""));
  if (!doubt || test.status == TestStatus::passed) return;
  throw Error{
      Code::invalid_input,
      {fmt::format("The test \"{}\" cannot pass here: {}", test.name, *test.log), doubt->text}};
}

void require_full_marks(const TestReport& result) {
  if (result.output &&
      std::ranges::count(result.tests, TestStatus::skipped, &TestResult::status) > 0)
    refuse_solution("does not build: " + *result.output);
  for (const auto* list : {&result.tests, &result.rules}) {
    const auto failed =
        std::ranges::find_if(*list, [](auto& each) { return each.status != TestStatus::passed; });
    if (failed == list->end()) continue;
    const std::string values = failed->expected
                                   ? fmt::format(" Expected {}, and got {}.", *failed->expected,
                                                 failed->actual.value_or(""))
                                   : "";
    require_fitting_system(*failed);
    refuse_solution(fmt::format("fails \"{}\". {}{} {}", failed->name, failed->message.value_or(""),
                                values, failed->log.value_or("")) +
                    (doubt_of_network(failed->log.value_or("")) ||
                             std::ranges::count(result.flags, FlagCode::no_network, &Flag::code) > 0
                         ? " Something tried to reach the network, which grading lacks: move that "
                           "download to the setup."
                         : ""));
  }
}

void check_solution(Part& part, Grader& grader) {
  part.solution = own_solution(part).files;
  if (part.has(Test::Kind::cell)) set_leftovers_aside(part, grader.sandbox_for(part));
  discover_suites(part, grader.sandbox_for(part));
  TestReport result;
  grader.grade_part(part, {.files = *part.solution}, {}, result);
  require_full_marks(result);
  for (Test& test : part.tests) {
    test.comparison.means_a_piece = std::ranges::any_of(result.tests, [&](const TestResult& each) {
      return each.unsure && each.name == part.prefix() + test.name;
    });
  }
}

}  // namespace

Submission own_solution(const Part& part) {
  Submission solution;
  for (const auto& [path, file] : part.solution.value())
    solution.files[part.name.empty() ? path : part.name + '/' + path] = file;
  return solution;
}

Submission read_solution(const fs::path& solution) {
  if (!fs::exists(solution))
    throw Error{Code::not_found,
                {Message{solution} + " does not exist", "Check the solution's path."}};
  Submission read =
      unpack({.id = "solution", .uploads = {{solution.filename().generic_string(), solution}}});
  read.circumstances.student_id = "solution";
  return read;
}

void fetch_for(const Spec& spec, const Part& part, const std::optional<Submission>& given,
               Host host, const Progress& progress) {
  if (!part.setup || !fetches_while_testing(part)) return;
  const bool is_right = given || part.solution;
  const Submission solution = given           ? *given
                              : part.solution ? own_solution(part)
                                              : Submission{.files = part.starter};
  Sha256 hash;
  for (const auto& [path, file] : solution.files) hash.add_field(path + '\0' + file.bytes);
  const std::string digest = hash.hex().substr(0, 16);
  if (solutions_fetched_for(part, host).contains(digest)) return;
  progress("Running the tests with the network, for what they download");
  host.is_downloading = true;
  Part patient = part;
  patient.solution = solution.files;
  std::erase_if(patient.tests, [](const Test& test) { return test.kind == Test::Kind::call; });
  for (Test& test : patient.tests) {
    test.limits.cpu_seconds = test.limits.wall_seconds = std::max(test.limits.wall_seconds, 1200.0);
    // It limits each file too, and Gradle and Java come as one archive each.
    test.limits.output_bytes = std::max(test.limits.output_bytes, 512 * limits::megabyte);
  }
  Grader grader{spec, host};
  TestReport result;
  try {
    grader.grade_part(patient, solution, {}, result);
  } catch (const Error& error) {
    // A starter may break the tests, and by then they may have downloaded most of what they need.
    if (is_right || error.code() != Code::invalid_input) throw;
  }
  grader.sandbox_for(patient).finish();
  try {
    std::ranges::for_each(result.tests, require_fitting_system);
  } catch (const Error& error) {
    // A server does all this again before each run.
    if (!host.uploader) note_unfit(spec, part, host, explain(error).local());
    throw;
  }
  note_fetched(part, host, digest);
}

void require_right(const TestReport& report) {
  require_full_marks(report);
  if (report.score <= 0 && (report.is_score_stated || report.max_score > 0))
    refuse_solution("scores nothing. " + report.output.value_or(""));
}

Toolchain preflight(Spec& spec, std::size_t class_size, const Host& host, Grader& grader,
                    const Progress& progress) {
  constexpr std::size_t worth_warming_up = 8;
  Toolchain all;
  for (Part& part : spec.parts) {
    if (part.is_statement()) continue;
    // Criteria and rules run no code, so they work where there is no sandbox.
    if (part.tests.empty() && !part.build && !part.setup && !part.solution) {
      add_digests(part);
      continue;
    }
    progress("Checking the spec");
    require_prepared(spec, part, host, progress);
    if (host.uploader) fetch_for(spec, part, std::nullopt, host, progress);
    const bool is_worth_it =
        class_size >= worth_warming_up && part.language != nullptr && !host.system_for(part).base;
    if (is_worth_it && one_of(part.language->name, {"cpp", "java"}))
      part.compiler_cache = CompilerCache::create(class_size);
    const Toolchain toolchain = inspect_toolchain(grader.sandbox_for(part), tools_needed(part));
    if (toolchain.missing) return toolchain;
    all.fingerprint += toolchain.fingerprint;
    if (const auto prepared = host.system_for(part).prepared) {
      all.fingerprint += solutions_fetched_for(part, host);
      all.prepared_at += fmt::to_string(fs::last_write_time(*prepared).time_since_epoch().count());
    }
    if (part.compiler_cache) warm_up_compiler(part, grader.sandbox_for(part));
    if (part.has(Test::Kind::call)) evaluate_expectations(part, grader.sandbox_for(part));
    if (part.solution) check_solution(part, grader);
    std::ranges::for_each(part.tests, check_weights);
    add_digests(part);
  }
  return all;
}

}  // namespace homeroom::grading
