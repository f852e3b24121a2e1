#include "operations/doctor.hpp"
#include "base/text.hpp"
#include "operations/declare.hpp"

namespace homeroom::operations {
namespace {

using workflow::CheckStatus;

struct NoInput {};
BOOST_DESCRIBE_STRUCT(NoInput, (), ())

Checks run(Context& context, const NoInput& /*input*/) {
  return {workflow::check_everything(context)};
}

}  // namespace

View present_checks(const Checks& output) {
  View view{.headings = {"CHECK", "STATUS", "DETAIL"}};
  std::vector<std::string> remedies;
  for (const auto& check : output.checks) {
    const Tone tone = check.status == CheckStatus::ok       ? Tone::good
                      : check.status == CheckStatus::failed ? Tone::bad
                                                            : Tone::caution;
    view.rows.push_back({check.name, {name_of(check.status), tone}, check.detail});
    if (check.remedy) remedies.push_back(check.name + ": " + *check.remedy);
    view.failed |= check.status == CheckStatus::failed;
  }
  view.closing = join(remedies, "\n");
  return view;
}

Operation doctor() {
  return declare({.name = "doctor",
                  .command = "doctor",
                  .caller = Caller::local_owner,
                  .effect = Effect::reads,
                  .summary = "Check your tokens, the store and the tools that projects need",
                  .examples = {"homeroom doctor"}},
                 {}, run, present_checks);
}

}  // namespace homeroom::operations
