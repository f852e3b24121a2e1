#include "base/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace homeroom {
namespace {

// Process ids mean the same thing only within one boot and one PID namespace.
const std::string& process_id_space() {
  static const std::string space =
      fmt::format("{}/{}/", trim(read_file("/proc/sys/kernel/random/boot_id", 64)),
                  fs::read_symlink("/proc/self/ns/pid").string());
  return space;
}

}  // namespace

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const auto& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::optional<Finished> run_program(const std::vector<std::string>& command,
                                    std::vector<std::string> environment) {
  if (const char* path = std::getenv("PATH")) environment.push_back(std::string{"PATH="} + path);
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error{errno, std::generic_category()};
  const Descriptor reader{ends[0]};
  Descriptor writer{ends[1]};

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, writer.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, writer.get(), STDERR_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, command.front().c_str(), &actions, nullptr,
                                   c_strings(command).data(), c_strings(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  writer.close();
  if (failure == ENOENT) return std::nullopt;
  if (failure != 0) throw std::system_error{failure, std::generic_category(), command.front()};

  std::string output;
  std::array<char, 4096> buffer;
  for (ssize_t count = 0; (count = ::read(reader.get(), buffer.data(), buffer.size())) > 0;) {
    output.append(buffer.data(), count);
  }
  int status = 0;
  if (::waitpid(child, &status, 0) < 0) throw std::system_error{errno, std::generic_category()};
  return Finished{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output};
}

std::optional<Finished> run_git(const std::string& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"git", "-C", folder, "-c", "core.hooksPath=/dev/null", "-c",
                                       "core.fsmonitor=false", "-c", "maintenance.auto=false"});
  return run_program(arguments, {"GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"});
}

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string build_identity() {
  const fs::path self = "/proc/self/exe";
  return fmt::format("{} {}", fs::file_size(self),
                     fs::last_write_time(self).time_since_epoch().count());
}

std::string process_identity() { return process_id_space() + std::to_string(::getpid()); }

bool has_exited(std::string_view identity) {
  if (!identity.starts_with(process_id_space())) return false;
  const auto id = parse_number<pid_t>(identity.substr(process_id_space().size()));
  return id && ::kill(*id, 0) != 0 && errno == ESRCH;
}

}  // namespace homeroom
