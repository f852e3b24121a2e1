#include "grading/preflight.hpp"

#include <fmt/core.h>

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "grading/commands.hpp"
#include "grading/intake/roster.hpp"
#include "grading/reuse.hpp"

namespace homeroom::grading {
namespace {

// A setup that finds all it needs on this machine needs no network, and so no `prepare`.
void require_setup(const Spec& spec, const Part& part, const Host& host, const Progress& progress) {
  const sandbox::System system = host.system_for(part);
  if (!system.prepared || fs::exists(*system.prepared)) return;
  if (!host.runs_setup) {
    throw Error{Code::not_allowed,
                {"The spec has a setup that this server has not prepared, so nothing was graded",
                 "Ask its operator to run `homeroom prepare` on the same spec."}};
  }
  if (sandbox::run_setup(*part.setup, system, sandbox::Purpose::offline_setup, progress).succeeded)
    return;
  throw Error{
      Code::invalid_input,
      {"The spec's setup installs something, and has not been run since it last changed, so "
       "nothing was graded",
       compose("Run {homeroom prepare} on {} once. It uses the network, which grading never does.",
               spec.path)}};
}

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

// If this fails, builds are only slower.
void warm_up_compiler(Part& part, sandbox::Sandbox& sandbox) {
  const Language& language = *part.language;
  if (language.warm_up.empty() || build_command(part).empty()) return;
  sandbox::Cell cell{sandbox};
  cell.write(language.entry, {std::string{asset("languages/" + language.name + "/sample")}});
  sandbox::Program program = sandbox::shell_program(language.warm_up);
  program.limits = build_limits;
  if (cell.run(program).succeeded())
    part.compiler_cache = {cell.read(compiler_cache_path, build_limits.output_bytes).value_or("")};
}

[[noreturn]] void refuse_solution(const std::string& fault) {
  throw Error{Code::invalid_input,
              {"The spec's own solution " + fault,
               "Correct the spec or the solution. Nothing was graded."}};
}

void discover_suites(Part& part, sandbox::Sandbox& sandbox) {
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
    refuse_solution(fmt::format("fails \"{}\". {}{} {}", failed->name, failed->message.value_or(""),
                                values, failed->log.value_or("")));
  }
}

void check_solution(Part& part, Grader& grader) {
  // As a part's own folder, so that a lone file is taken as the answer whatever its name.
  if (!part.name.empty()) {
    Files inside;
    for (auto& [path, file] : *part.solution) inside[part.name + '/' + path] = std::move(file);
    part.solution = std::move(inside);
  }
  discover_suites(part, grader.sandbox_for(part));
  TestReport result;
  grader.grade_part(part, {.files = *part.solution}, {}, result);
  require_full_marks(result);
}

}  // namespace

double score_of_solution(const fs::path& solution, Grader& grader) {
  if (!fs::exists(solution))
    throw Error{Code::not_found,
                {Message{solution} + " does not exist", "Check the solution's path."}};
  const TestReport result = grader.grade(
      unpack({.id = "solution", .uploads = {{solution.filename().string(), solution}}}));
  require_full_marks(result);
  if (result.score <= 0 && (result.is_score_stated || result.max_score > 0))
    refuse_solution("scores nothing");
  return *result.score;
}

Toolchain preflight(Spec& spec, std::size_t class_size, const Host& host, Grader& grader,
                    const Progress& progress) {
  constexpr std::size_t worth_warming_up = 8;
  Toolchain all;
  for (Part& part : spec.parts) {
    if (part.is_statement()) continue;
    progress("Checking the spec");
    require_setup(spec, part, host, progress);
    const Toolchain toolchain = inspect_toolchain(grader.sandbox_for(part), tools_needed(part));
    if (toolchain.missing) return toolchain;
    all.fingerprint += toolchain.fingerprint;
    if (const auto prepared = host.system_for(part).prepared) {
      all.prepared_at += std::to_string(fs::last_write_time(*prepared).time_since_epoch().count());
    }
    if (part.language != nullptr && class_size >= worth_warming_up)
      warm_up_compiler(part, grader.sandbox_for(part));
    if (part.has(Test::Kind::call)) evaluate_expectations(part, grader.sandbox_for(part));
    if (part.solution) check_solution(part, grader);
    add_digests(part);
  }
  return all;
}

}  // namespace homeroom::grading
