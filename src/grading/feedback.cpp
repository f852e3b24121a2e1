#include "grading/feedback.hpp"

#include <fmt/core.h>

#include <csignal>

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace homeroom::grading {
namespace {

using sandbox::Ending;

std::string escaped(std::string_view bytes) {
  std::string text;
  for_each_character(bytes, [&](Character character) {
    const bool is_control =
        (character.code < ' ' && !one_of(character.bytes, {"\n", "\t", "\r"})) ||
        (character.code >= 0x7F && character.code < 0xA0);
    if (!is_control && is_text(character.bytes)) {
      text += character.bytes;
      return;
    }
    for (const char byte : character.bytes)
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  });
  return with_directions_marked(text);
}

std::string signal_text(int number) {
  constexpr int linux_bus_error = 7;  // Windows has no SIGBUS
  switch (number) {
    case SIGSEGV:
    case linux_bus_error:

      return "a segmentation fault: it used memory that is not its own, or recursed too deep";
    case SIGFPE:
      return "an arithmetic fault, such as dividing by zero";
    case SIGABRT:
      return "an abort, as after a failed assertion or an uncaught exception";
    default:
      return fmt::format("signal {}", number);
  }
}

// The start of the line that is a few before the first difference.
std::size_t start_of_context(std::string_view expected, std::string_view actual) {
  constexpr std::size_t near = 300;
  const auto same =
      static_cast<std::size_t>(std::ranges::mismatch(expected, actual).in1 - expected.begin());
  if (same < near) return 0;
  const auto line = expected.substr(0, same).find('\n', same - near);
  return line != std::string_view::npos ? line + 1 : prefix_of_bytes(expected, same - near).size();
}

}  // namespace

std::string excerpt(std::string_view bytes, std::size_t most_bytes) {
  if (bytes.size() <= most_bytes) return escaped(bytes);
  const std::string_view head = prefix_of_bytes(bytes, most_bytes * 2 / 3);
  const std::string_view tail =
      bytes.substr(prefix_of_bytes(bytes, bytes.size() - (most_bytes / 3)).size());
  return fmt::format("{}\n[… {} left out …]\n{}", escaped(head),
                     counted(bytes.size() - head.size() - tail.size(), "byte"), escaped(tail));
}

std::string without_colour(std::string_view bytes) {
  static const Pattern escape{R"(\x1b(\[[0-9;?]*[A-Za-z]|\([AB0]|\][^\x07\x1b]*(\x07|\x1b\\)))"};
  return escape.replace(bytes, [](const auto&) { return ""; });
}

std::string log_excerpt(std::string_view bytes, std::size_t most_bytes) {
  return excerpt(without_colour(bytes), most_bytes);
}

Message excerpt_of(const Message& message) {
  return message.with_text([](std::string_view text) { return excerpt(text, 3000); });
}

TestResult blank_result(const Test& test) {
  TestResult result{.name = test.name, .max_points = test.points};
  if (test.hidden) result.hidden = true;
  return result;
}

void pass(TestResult& result) {
  result = {.name = result.name,
            .status = TestStatus::passed,
            .points = result.max_points,
            .max_points = result.max_points,
            .hidden = result.hidden};
}

bool explain_abnormal_end(const sandbox::Outcome& outcome, const sandbox::Limits& limits,
                          TestResult& result) {
  // One huge request for memory is refused at once, and so never shows as memory in use.
  static const Pattern refused_memory{
      R"(\bMemoryError\b|OutOfMemoryError|std::bad_alloc|heap out of memory|cannot allocate vector)"};
  // A shell reports its program's signal as 128 plus the number.
  const int signal = outcome.ending == Ending::signalled ? outcome.code : outcome.code - 128;
  const bool crashed =
      outcome.ending == Ending::signalled ||
      (outcome.ending == Ending::exited &&
       (signal == SIGSEGV || signal == SIGABRT || signal == SIGFPE || signal == SIGILL));
  const auto set = [&](TestStatus status, std::string message) {
    result.status = status;
    result.message = std::move(message);
  };
  if (outcome.ending == Ending::output_limit) {
    set(TestStatus::output_limit,
        fmt::format("It wrote more than {}. Is something printed in a loop that never ends?",
                    megabytes(limits.output_bytes)));
  } else if (outcome.ending == Ending::memory_limit ||
             (!outcome.succeeded() && refused_memory.found_in(outcome.errors))) {
    set(TestStatus::memory_limit,
        fmt::format("It needed more than {} of memory.", megabytes(limits.memory_bytes)));
  } else if (outcome.ending == Ending::cpu_limit) {
    set(TestStatus::timeout,
        fmt::format("It did not finish in {:g} s of CPU time. Is there a loop that never ends?",
                    limits.cpu_seconds));
  } else if (outcome.ending == Ending::wall_limit) {
    set(TestStatus::timeout,
        fmt::format("It was still waiting after {:g} s.", limits.wall_seconds));
  } else if (crashed) {
    set(TestStatus::crashed, fmt::format("It crashed with {}.", signal_text(signal)));
  } else {
    return false;
  }
  if (!outcome.output.empty()) result.actual = excerpt(outcome.output);
  if (!outcome.errors.empty()) result.log = log_excerpt(outcome.errors);
  return true;
}

bool explain_mismatch(std::string_view what, const Comparison& comparison,
                      std::string_view expected, std::string_view actual, TestResult& result) {
  if (comparison.accepts(expected, actual)) return false;
  // A program that copies from a data file prints in that file's encoding.
  const auto decoded =
      comparison.mode != Compare::exact && !is_text(actual) ? decode(actual) : std::nullopt;
  if (decoded && comparison.accepts(expected, decoded->text)) return false;
  const bool is_whole = comparison.mode != Compare::contains && comparison.mode != Compare::regex;
  const std::size_t start = is_whole ? start_of_context(expected, actual) : 0;
  const std::string mark =
      start == 0
          ? ""
          : fmt::format("[… the same for {} …]\n",
                        counted(std::ranges::count(expected.substr(0, start), '\n'), "line"));
  result.expected = mark + excerpt(expected.substr(start));
  result.actual = mark + excerpt(actual.substr(start));
  result.message =
      fmt::format("{} {}.", what,
                  comparison.mode == Compare::contains ? "does not contain the expected text"
                  : comparison.mode == Compare::regex  ? "does not match the expected pattern"
                  : differs_only_in_whitespace(expected, actual) ? "differs only in whitespace"
                                                                 : "is not as expected");
  if (comparison.misses_by_rounding(expected, actual)) {
    result.unsure = true;
    *result.message += " It differs by no more than rounding, and the test has no tolerance.";
  }
  return true;
}

}  // namespace homeroom::grading
