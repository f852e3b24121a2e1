#include "grading/runners/fixed_answers.hpp"

#include <ranges>

#include "base/text.hpp"
#include "grading/feedback.hpp"

namespace homeroom::grading {
namespace {

// Whether a test's text is printed at least as often for the other's input.
bool is_no_likelier(const Verdict& one, const Verdict& other) {
  const std::string_view wanted = trim(*one.test->output);
  const auto count_in = [&](const Verdict& each) {
    return std::ranges::distance(std::views::split(*each.result->printed, wanted));
  };
  return other.result->printed->contains(wanted) && count_in(one) <= count_in(other);
}

// Fixed labels, such as "Result:" and "Goodbye", each have a line of their own.
bool prints_both_in_a_line(const Verdict& one, const Verdict& other) {
  return std::ranges::any_of(lines(*one.result->printed), [&](std::string_view line) {
    return line.contains(trim(*one.test->output)) && line.contains(trim(*other.test->output));
  });
}

bool are_rivals(const Test& one, const Test& other) {
  return one.command == other.command &&
         (one.input != other.input || one.args != other.args || one.call != other.call) &&
         trim(*one.output) != trim(*other.output);
}

}  // namespace

void keep_printed(const Test& test, std::string_view output, TestResult& result) {
  if (test.looks_for_text()) result.printed = prefix_of_bytes(output, 10'000);
}

void doubt_fixed_answers(std::vector<Verdict> verdicts) {
  // Each is compared with each other.
  constexpr std::size_t most = 40;
  std::erase_if(verdicts, [](const Verdict& each) { return !each.result->printed; });
  const auto compared = verdicts | std::views::take(most);
  for (const Verdict& one : compared) {
    const auto is_confused_with = [&](const Verdict& other) {
      return are_rivals(*one.test, *other.test) && is_no_likelier(one, other) &&
             is_no_likelier(other, one) && prints_both_in_a_line(one, other);
    };
    if (one.test->comparison.means_a_piece || std::ranges::none_of(compared, is_confused_with))
      continue;
    one.result->unsure = true;
    one.result->message =
        "The expected text is there, but it is printed for another test's input too.";
    one.result->expected = excerpt(*one.test->output);
    one.result->actual = excerpt(*one.result->printed);
  }
  for (const Verdict& each : verdicts) each.result->printed.reset();
}

}  // namespace homeroom::grading
