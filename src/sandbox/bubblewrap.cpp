#include "sandbox/bubblewrap.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/files.hpp"
#include "base/os/posix/posix.hpp"
#include "base/text.hpp"
#include "sandbox/id_range.hpp"
#include "sandbox/view.hpp"

namespace homeroom::sandbox {
namespace {

constexpr int channel_number = 3;

// The functions below run between fork and exec in a program with threads, so they make system
// calls alone. glibc 2.28, which the download is built for, has no function for the newer ones.

bool write_setting(const char* path, std::string_view text) {
  const Descriptor file{open(path, O_WRONLY | O_CLOEXEC)};
  return write(file.get(), std::to_address(text.begin()), text.size()) == std::ssize(text);
}

bool map_to_itself(const char* path, unsigned id) {
  std::array<char, 32> line{};
  const auto written = fmt::format_to_n(line.data(), line.size(), "{0} {0} 1", id);
  return write_setting(path, {line.data(), written.size});
}

bool make_in_memory(const char* place, const std::vector<std::string>& folders) {
  if (mount("tmpfs", place, "tmpfs", 0, "mode=755") != 0) return false;
  const Descriptor top{open(place, O_PATH | O_CLOEXEC)};
  return std::ranges::all_of(folders, [&](const std::string& folder) {
    return mkdirat(top.get(), folder.c_str(), 0755) == 0;
  });
}

// Debian 12's bubblewrap cannot mount an overlay, so it is started where one is mounted already.
bool mount_overlay(const char* folder, const View& view) {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  // Giving up root takes away the right to write one's own maps.
  return prctl(PR_SET_DUMPABLE, 1) == 0 && unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
         write_setting("/proc/self/setgroups", "deny") &&
         map_to_itself("/proc/self/uid_map", user) && map_to_itself("/proc/self/gid_map", group) &&
         chdir(folder) == 0 && make_in_memory("merged", view.own_folders) &&
         mount("overlay", "merged", "overlay", MS_NOSUID | MS_NODEV, view.overlay) == 0;
}

// Its root may not enter the data folder, so that is reached before the change of user.
bool become_root_of_system(const char* base, const char* prepared) {
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0 || kill(getpid(), SIGSTOP) != 0) return false;
  const std::array places{std::pair{base, "/mnt/base"}, std::pair{prepared, "/mnt/prepared"}};
  std::array<long, 2> trees{};
  for (std::size_t index = 0; index < places.size(); ++index)
    trees[index] =
        syscall(SYS_open_tree, AT_FDCWD, places[index].first, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC);
  bool is_done = syscall(SYS_setgroups, 0, nullptr) == 0 && syscall(SYS_setresgid, 0, 0, 0) == 0 &&
                 syscall(SYS_setresuid, 0, 0, 0) == 0 &&
                 mount("tmpfs", reachable_folder, "tmpfs", 0, nullptr) == 0;
  for (std::size_t index = 0; index < places.size(); ++index)
    is_done = is_done && mkdir(places[index].second, 0755) == 0 &&
              syscall(SYS_move_mount, trees[index], "", AT_FDCWD, places[index].second,
                      MOVE_MOUNT_F_EMPTY_PATH) == 0;
  return is_done;
}

[[noreturn]] void become_bubblewrap(char* const* words, const View& view, int log, int channel,
                                    const char* base, const char* prepared) {
  const auto require = [&](bool done, std::string_view what) {
    if (done) return;
    [[maybe_unused]] const auto written = write(log, what.data(), what.size());
    _exit(127);
  };
  const int passed = fcntl(channel, F_DUPFD_CLOEXEC, above_fixed_numbers);
  const int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
  require(syscall(SYS_close_range, channel_number, ~0U, CLOSE_RANGE_CLOEXEC) == 0,
          "this Linux is older than 5.14");
  require(dup2(null, 0) == 0 && dup2(log, 1) == 1 && dup2(log, 2) == 2 &&
              dup2(passed, channel_number) == channel_number,
          "could not pass descriptors");
  for (const Descriptor& file : view.files)
    require(fcntl(file.get(), F_SETFD, 0) == 0, "could not pass a file");

  constexpr rlimit no_core{0, 0};
  // Installers and databases want more than a student's program does.
  const rlimit open_files = prepared != nullptr ? rlimit{1024, 4096} : rlimit{256, 1024};
  require(setrlimit(RLIMIT_CORE, &no_core) == 0 && setrlimit(RLIMIT_NOFILE, &open_files) == 0,
          "could not set limits");
  // If the machine runs out of memory, the kernel ends a sandbox first.
  require(write_setting("/proc/self/oom_score_adj", "1000"), "could not write oom_score_adj");
  umask(022);
  if (base != nullptr) {
    require(become_root_of_system(base, prepared), "could not make a user namespace");
  } else if (const auto user = stand_in_user()) {
    require(
        prepared == nullptr || (unshare(CLONE_NEWNS) == 0 &&
                                mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
                                mount(prepared, reachable_folder, nullptr, MS_BIND, nullptr) == 0),
        "root may not mount here");
    require(syscall(SYS_setgroups, 0, nullptr) == 0 &&
                syscall(SYS_setresgid, *user, *user, *user) == 0 &&
                syscall(SYS_setresuid, *user, *user, *user) == 0,
            "could not give up root");
    prepared = reachable_folder;
  }
  require(view.overlay == nullptr || mount_overlay(prepared, view),
          "could not mount an overlay on /usr");
  require(chdir("/") == 0, "could not change folder");
  // With no environment, bubblewrap's own processes hold no token that could be read from them.
  std::array<char*, 1> nothing{};
  execvpe(words[0], words, nothing.data());
  require(false, "bwrap is not installed");
  _exit(127);
}

}  // namespace

std::optional<unsigned> stand_in_user() {
  constexpr uid_t nobody = 65534;
  return geteuid() == 0 ? std::optional{nobody} : std::nullopt;
}

Bubblewrap::Bubblewrap(const System& system, Purpose purpose,
                       const std::vector<std::string>& command, int channel)
    : log_{memory_file()} {
  View view = view_of(system, purpose);
  // Passed in a file, since a proxy's password may be among them and command lines are public.
  const std::string end(1, '\0');
  view.files.push_back(memory_file(join(view.words, end) + end));
  std::vector<std::string> line{"bwrap", "--args", std::to_string(view.files.back().get())};
  line.insert(line.end(), command.begin(), command.end());
  const auto words = os::c_strings(line);
  if (system.base) require_id_range();
  process_ = fork();
  if (process_ < 0) throw std::system_error{errno, std::generic_category(), "fork"};
  if (process_ == 0) {
    become_bubblewrap(words.data(), view, log_.get(), channel,
                      system.base ? system.base->c_str() : nullptr,
                      system.prepared ? system.prepared->c_str() : nullptr);
  }
  // It stops itself once it has a user namespace.
  siginfo_t change{};
  if (!system.base || waitid(P_PID, process_, &change, WSTOPPED | WEXITED | WNOWAIT) != 0 ||
      change.si_code != CLD_STOPPED)
    return;
  try {
    map_id_range(process_);
  } catch (...) {
    kill(process_, SIGKILL);
    wait();
    throw;
  }
  kill(process_, SIGCONT);
}

Bubblewrap::~Bubblewrap() {
  if (process_ <= 0) return;
  kill(process_, SIGKILL);
  wait();
}

int Bubblewrap::wait() {
  int status = 0;
  if (process_ <= 0 || waitpid(std::exchange(process_, 0), &status, 0) < 0) return -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

std::string Bubblewrap::log() const {
  constexpr off_t most = 8000;
  std::string text(most, '\0');
  const off_t start = std::max<off_t>(0, lseek(log_.get(), 0, SEEK_CUR) - most);
  text.resize(std::max<ssize_t>(0, pread(log_.get(), text.data(), most, start)));
  return text;
}

std::string remedy_for(const std::string& log) {
  const auto kernel_says = [](const char* setting, std::string_view value) {
    const fs::path file = fs::path{"/proc/sys"} / setting;
    return access(file.c_str(), R_OK) == 0 && trim(read_file(file, 100)) == value;
  };
  if (log.contains("bwrap is not installed"))
    return "Install it with `sudo apt install bubblewrap`.";
  if (log.contains("execvp python3"))
    return "The sandbox itself needs Python 3.10 or later: `sudo apt install python3`.";
  if (log.contains("Unknown option")) return "Install bubblewrap 0.8 or later.";
  if (kernel_says("kernel/apparmor_restrict_unprivileged_userns", "1")) {
    return "Ubuntu limits user namespaces. Allow them with `sudo sysctl "
           "kernel.apparmor_restrict_unprivileged_userns=0`, "
           "and put that setting in /etc/sysctl.d/ to keep it.";
  }
  if (kernel_says("kernel/unprivileged_userns_clone", "0")) {
    return "Allow user namespaces with `sudo sysctl kernel.unprivileged_userns_clone=1`.";
  }
  if (kernel_says("user/max_user_namespaces", "0")) {
    return "Allow user namespaces with `sudo sysctl user.max_user_namespaces=10000`.";
  }
  return "The sandbox needs Linux 5.14 or later with user namespaces. A chroot forbids them; in "
         "Docker, add "
         "--security-opt seccomp=unconfined, apparmor=unconfined and systempaths=unconfined.";
}

}  // namespace homeroom::sandbox
