#include "sandbox/sandbox.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace homeroom::sandbox {

constexpr std::size_t most_unsent_bytes = 256UL * 1024;

void Sandbox::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error{errno, std::generic_category(), "socketpair"};
  }
  socket_.emplace(ends[0]);
  const Descriptor theirs{ends[1]};
  const System& system = options_.system;
  std::vector<std::string> command{"--as-pid-1", "python3", "/homeroom/warden.py",
                                   fmt::format("disk={}", options_.disk_mb)};
  if (options_.own_network) command.emplace_back("loopback");
  if (system.network != Network::none)
    command.push_back(system.network == Network::open ? "online"
                                                      : "mirrors=" + join(system.mirrors, " "));
  if (system.base) command.emplace_back("system");
  if (!system.preloaded.empty()) command.push_back("warm=" + join(system.preloaded, " "));
  if (options_.setup_log) command.emplace_back("setup");
  if (!system.base && !options_.setup_log)
    command.push_back(fmt::format("scratch={} {}", system.prepared ? "/root /work" : "",
                                  options_.writable_autograder_folder ? "/autograder" : ""));
  process_.emplace(system, options_.setup_log ? Purpose::setup : Purpose::grading, command,
                   theirs.get());
}

std::string Sandbox::finish() {
  if (!process_) return "";
  if (!options_.setup_log) receive();
  std::string log = process_->log();
  socket_.reset();
  process_->wait();
  process_.reset();
  return log;
}

void Sandbox::fail() {
  socket_.reset();
  process_->wait();
  const std::string log = process_->log();
  process_.reset();
  unsent_.clear();
  unread_.clear();
  const auto said = lines(trim(log));
  const std::string reason = said.empty() ? "it was killed" : one_line(said.back());
  if (has_started_) {
    throw Error{Code::internal, {"The sandbox stopped: " + reason, "Try the same thing again."}};
  }
  throw CannotStart{
      Code::unavailable,
      {"The sandbox could not start, so nothing was run: " + reason, remedy_for(log)}};
}

void Sandbox::send(const std::vector<std::string_view>& request) {
  append_message(unsent_, request);
  if (unsent_.size() > most_unsent_bytes) flush();
}

void Sandbox::flush() {
  for (std::string_view rest = unsent_; !rest.empty();) {
    const auto count = ::send(socket_->get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) fail();
    rest.remove_prefix(std::max<ssize_t>(count, 0));
  }
  // An idle sandbox should not keep the room that a large file took.
  if (unsent_.capacity() > most_unsent_bytes) std::string{}.swap(unsent_);
  unsent_.clear();
}

Frame Sandbox::receive() {
  flush();
  std::array<char, 65536> buffer;
  for (;;) {
    std::string_view rest = unread_;
    if (auto message = take_message(rest)) {
      unread_ = std::string{rest};
      return std::move(*message);
    }
    for (pollfd watched{socket_->get(), POLLIN, 0};
         options_.setup_log && poll(&watched, 1, 200) == 0;) {
      const std::string log = process_->log();
      if (const auto said = lines(trim(log)); !said.empty())
        options_.setup_log(one_line(said.back()));
    }
    const auto count = ::recv(socket_->get(), buffer.data(), buffer.size(), 0);
    if (count == 0 || (count < 0 && errno != EINTR)) fail();
    unread_.append(buffer.data(), std::max<ssize_t>(count, 0));
  }
}

void Sandbox::end_cell() {
  // A setup has one cell, which ends with the sandbox.
  if (!process_ || options_.setup_log) return;
  unsent_.clear();
  // If this fails, the next cell finds the sandbox gone and says so.
  constexpr std::string_view end = "1\n3\nend";
  ::send(socket_->get(), end.data(), end.size(), MSG_NOSIGNAL);
}

void require_built_in() {}

}  // namespace homeroom::sandbox
