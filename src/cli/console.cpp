#include "cli/console.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <iostream>

#include "base/text.hpp"

namespace homeroom::cli {
namespace {

OutputStyle style_of(int descriptor) {
  const auto variable = [](const char* name) -> std::string_view {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  };
  OutputStyle style{.is_terminal = isatty(descriptor) != 0};
  style.has_colour =
      style.is_terminal && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  if (winsize size{}; ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    style.width = size.ws_col;
  return style;
}

termios terminal_before_prompt{};

extern "C" void leave_prompt(int /*signal*/) {
  constexpr std::string_view message = "\nCancelled.\n";
  tcsetattr(STDIN_FILENO, TCSANOW, &terminal_before_prompt);
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  _exit(0);
}

}  // namespace

Console::Console() : output_{style_of(STDOUT_FILENO)}, messages_{style_of(STDERR_FILENO)} {}

Console::~Console() { clear_progress(); }

void Console::clear_progress() {
  const std::lock_guard lock{mutex_};
  activity_.clear();
  if (std::exchange(is_progress_drawn_, false)) std::cerr << "\r\x1b[K";
}

void Console::print(std::string_view result) {
  clear_progress();
  if (!(std::cout << result << std::flush)) {
    throw Error{Code::invalid_input,
                {fmt::format("The result could not be written: {}", std::strerror(errno)),
                 "Send the output somewhere else."}};
  }
}

void Console::say(std::string_view message) {
  clear_progress();
  std::cerr << message;
}

void Console::warn(std::string_view warning) {
  say(fmt::format("{} {}\n", coloured("warning:", Tone::caution, messages_), one_line(warning)));
}

void Console::report(const Error& error) {
  say(fmt::format("{} {}.\n{}\n", coloured("error:", Tone::bad, messages_),
                  trim(one_line(error.cause().local()), "."), one_line(error.remedy().local())));
}

void Console::show_progress(const Activity& activity) {
  if (activity.is_notice) return say(one_line(activity.text) + '\n');
  if (!messages_.is_terminal) return;
  const std::lock_guard lock{mutex_};
  std::string line = activity.text;
  if (activity.total > 0) {
    constexpr std::size_t bar_width = 24;
    line += ' ';
    for (std::size_t cell = 0; cell < bar_width; ++cell) {
      line += cell < bar_width * activity.done / activity.total ? "█" : "░";
    }
    line += fmt::format(" {} of {}", activity.done, activity.total);
  }
  activity_ = shorten(one_line(line), std::max<std::size_t>(messages_.width, 10) - 4);
  if (!spinner_.joinable())
    spinner_ = std::jthread{[this](const std::stop_token& stop) { spin(stop); }};
}

void Console::spin(const std::stop_token& stop) {
  static constexpr std::array frames{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
  std::unique_lock lock{mutex_};
  for (std::size_t frame = 0; !tick_.wait_for(lock, stop, std::chrono::milliseconds{80},
                                              [&] { return stop.stop_requested(); });
       ++frame) {
    if (activity_.empty()) continue;
    std::cerr << fmt::format("\r\x1b[K{} {}", frames[frame % frames.size()], activity_);
    is_progress_drawn_ = true;
  }
}

bool Console::is_interactive() const { return isatty(STDIN_FILENO) != 0; }

bool Console::has_input_ended() const { return !is_interactive() && std::cin.peek() == EOF; }

std::string Console::ask(std::string_view question, Echo echo) {
  const bool hides = tcgetattr(STDIN_FILENO, &terminal_before_prompt) == 0 && echo == Echo::hidden;
  const auto previous_handler = std::signal(SIGINT, leave_prompt);
  if (hides) {
    termios quiet = terminal_before_prompt;
    quiet.c_lflag &= ~static_cast<tcflag_t>(ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
  }
  say(fmt::format("{} ", question));
  std::string answer;
  const bool answered = static_cast<bool>(std::getline(std::cin, answer));
  if (hides) tcsetattr(STDIN_FILENO, TCSANOW, &terminal_before_prompt);
  std::signal(SIGINT, previous_handler);
  if (hides || !answered || !is_interactive()) say("\n");
  if (!answered) {
    throw Error{Code::invalid_input,
                {"The input ended before the question was answered",
                 "Give one line for each question. Nothing was changed."}};
  }
  return one_line(answer);
}

std::optional<std::string> Console::wait_for_line(std::string_view question,
                                                  const Cancellation& cancellation) {
  say(fmt::format("{} ", question));
  std::string line;
  for (pollfd input{STDIN_FILENO, POLLIN, 0};
       !line.ends_with('\n') && !cancellation.is_cancelled();) {
    if (poll(&input, 1, 100) <= 0) continue;
    char byte = 0;
    if (read(STDIN_FILENO, &byte, 1) != 1) break;
    line += byte;
  }
  say(is_interactive() && line.ends_with('\n') ? "\n" : "\n\n");
  if (!line.ends_with('\n') && cancellation.is_cancelled()) throw Cancelled{};
  return line.empty() ? std::nullopt
                      : std::optional{printable(trim(without_byte_order_mark(line)))};
}

}  // namespace homeroom::cli
