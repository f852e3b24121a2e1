#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "core/context.hpp"
#include "core/declare.hpp"
#include "grading/feedback.hpp"
#include "grading/grader.hpp"

namespace homeroom::operations {
namespace {

struct PrepareInput {
  std::string spec;
};
BOOST_DESCRIBE_STRUCT(PrepareInput, (), (spec))

struct PreparedSetup {
  std::string script;
  std::string kept_in;
  std::string log;
  std::vector<std::string> failed_commands;
};
BOOST_DESCRIBE_STRUCT(PreparedSetup, (), (script, kept_in, log, failed_commands))

struct Prepared {
  std::vector<PreparedSetup> setups;
};
BOOST_DESCRIBE_STRUCT(Prepared, (), (setups))

Prepared handle_prepare(Context& context, const PrepareInput& input) {
  if (input.spec.empty())
    throw Error{Code::usage,
                {"No spec was named", "{?terminal}Run it as {homeroom prepare SPEC}."}};
  const grading::Spec spec = grading::load_spec(input.spec);
  const auto host = grading::Host::from(context.settings(), {});
  Prepared output;
  for (const grading::Part& part : spec.parts) {
    const sandbox::System system = host.system_for(part);
    if (!part.setup ||
        std::ranges::count(output.setups, system.prepared->string(), &PreparedSetup::kept_in) > 0)
      continue;
    context.progress()("Running the setup");
    const auto report =
        sandbox::run_setup(*part.setup, system, sandbox::Purpose::online_setup, context.progress());
    if (!report.succeeded) {
      throw Error{
          Code::invalid_input,
          {"The setup failed, so nothing was kept: " + grading::excerpt(trim(report.log), 900),
           "Correct it and run this again. It has the network for up to 30 minutes, and no real "
           "root."}};
    }
    output.setups.push_back({grading::excerpt(part.setup->script, 20'000),
                             system.prepared->string(),
                             grading::excerpt(report.log, 8000),
                             {}});
    for (const auto& command : report.failed_commands)
      output.setups.back().failed_commands.push_back(one_line(command));
  }
  return output;
}

View present_prepare(const Prepared& output) {
  View view{.closing = output.setups.empty()
                           ? "This spec has no setup, so there is nothing to prepare."
                           : "Ready to grade."};
  for (const PreparedSetup& setup : output.setups) {
    view.add_each("ran", split(setup.script, "\n"));
    view.add_each("said", split(setup.log, "\r\n"));
    view.rows.push_back({"kept in", {setup.kept_in, Tone::good}});
    for (const auto& command : setup.failed_commands)
      view.warnings.push_back("The setup carried on after this failed: " + command);
  }
  if (!view.warnings.empty()) view.closing = "What it installed is kept, but may be incomplete.";
  view.failed = !view.warnings.empty();
  return view;
}

}  // namespace

Operation prepare() {
  return declare({.name = "prepare",
                  .command = "prepare",
                  .caller = Caller::local_owner,
                  .effect = Effect::writes,
                  .summary = "Run a spec's setup once, with the network, and keep what it installs",
                  .examples = {"homeroom prepare autograder.zip"}},
                 {{.name = "spec",
                   .help = "As for grade",
                   .placeholder = "SPEC",
                   .reach = Reach::local,
                   .positional = true}},
                 handle_prepare, present_prepare);
}

}  // namespace homeroom::operations
