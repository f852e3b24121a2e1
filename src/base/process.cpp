#include "base/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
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

[[noreturn]] void fail() { throw std::system_error{errno, std::generic_category()}; }

// A file with no name, which takes any amount without anyone reading it.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes = {}) {
    if (!file_) fail();
    for (std::size_t done = 0; done < bytes.size();) {
      const auto written =
          ::pwrite(number(), bytes.data() + done, bytes.size() - done, static_cast<off_t>(done));
      if (written < 0) fail();
      done += written;
    }
  }
  int number() const { return file_.get(); }
  std::string bytes() const {
    return read_file(fmt::format("/proc/self/fd/{}", number()), SIZE_MAX);
  }

 private:
  Descriptor file_{::memfd_create("homeroom", MFD_CLOEXEC)};
};

// Returns the exit code, as a shell gives it; nothing when the program is not installed.
std::optional<int> run_to_end(const std::vector<std::string>& command,
                              std::vector<std::string> environment,
                              const std::array<const MemoryFile*, 3>& streams) {
  if (const char* path = std::getenv("PATH")) environment.push_back(std::string{"PATH="} + path);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_adddup2(&actions, streams[stream]->number(), stream);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, command.front().c_str(), &actions, nullptr,
                                   c_strings(command).data(), c_strings(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure == ENOENT) return std::nullopt;
  if (failure != 0) throw std::system_error{failure, std::generic_category(), command.front()};
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail();
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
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
  const MemoryFile nothing;
  const MemoryFile output;
  const auto exit_code = run_to_end(command, std::move(environment), {&nothing, &output, &output});
  return exit_code ? std::optional{Finished{*exit_code, output.bytes()}} : std::nullopt;
}

std::optional<Converted> convert(std::vector<std::string> command, std::string_view input) {
  constexpr int not_found = 127;
  command.insert(command.begin(), {"/usr/bin/prlimit", "--core=0", "--cpu=120",
                                   fmt::format("--as={}", 2048 * limits::megabyte),
                                   fmt::format("--fsize={}", 256 * limits::megabyte)});
  const MemoryFile given{input};
  const MemoryFile output;
  const MemoryFile errors;
  const int exit_code =
      run_to_end(command, {"LC_ALL=C", "OMP_THREAD_LIMIT=1"}, {&given, &output, &errors})
          .value_or(not_found);
  if (exit_code == not_found) return std::nullopt;
  const bool hit_a_limit =
      exit_code == 128 + SIGKILL || exit_code == 128 + SIGXCPU || exit_code == 128 + SIGXFSZ;
  return Converted{exit_code, hit_a_limit ? "" : output.bytes(), errors.bytes(), hit_a_limit};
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

fs::path own_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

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
