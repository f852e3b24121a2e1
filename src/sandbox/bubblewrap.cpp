#include "sandbox/bubblewrap.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <glob.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "base/assets.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "sandbox/seccomp.hpp"

namespace homeroom::sandbox {
namespace {

constexpr int channel_number = 3;
constexpr int above_fixed_numbers = 10;
// Where root puts the prepared folder, in a mount namespace of its own, for nobody to reach.
constexpr char reachable_folder[] = "/mnt";

Descriptor memory_file(std::string_view bytes = {}) {
  const Descriptor made{memfd_create("homeroom", MFD_CLOEXEC)};
  Descriptor file{fcntl(made.get(), F_DUPFD_CLOEXEC, above_fixed_numbers)};
  if (!file ||
      (!bytes.empty() && pwrite(file.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes))) {
    throw std::system_error{errno, std::generic_category(), "memfd"};
  }
  return file;
}

std::vector<std::string> existing(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

class Arguments {
 public:
  Arguments(const System& system, Purpose purpose) : is_setup_{purpose != Purpose::grading} {
    const char* id = is_setup_ ? "0" : "1000";
    add({"--unshare-all", "--unshare-user", "--die-with-parent", "--new-session", "--uid", id,
         "--gid", id, "--hostname", "sandbox", "--clearenv"});
    files.push_back(memory_file());
    write_seccomp_filter(files.back());
    lseek(files.back().get(), 0, SEEK_SET);
    add({"--seccomp", std::to_string(files.back().get())});

    add_system(system);
    add_devices();
    add_own_files();
    add_environment(system);
    if (purpose == Purpose::online_setup) add_network();
    if (is_setup_) {
      add({"--tmpfs", "/tmp", "--ro-bind-try", "/var/lib/dpkg", "/var/lib/dpkg", "--dir",
           "/var/tmp"});
    } else {
      add({"--dir", "/tmp", "--dir", "/mnt", "--dir", "/autograder", "--remount-ro", "/"});
    }
  }

  void add(std::initializer_list<std::string> more) { words.insert(words.end(), more); }

  std::vector<std::string> words;
  std::vector<Descriptor> files;

 private:
  void add_file(const std::string& path, std::string_view bytes, const char* mode) {
    files.push_back(memory_file(bytes));
    add({"--perms", mode, "--file", std::to_string(files.back().get()), path});
  }

  void add_system(const System& system) {
    const std::string prepared =
        stand_in_user() ? reachable_folder : system.prepared.value_or("").string();
    const char* bind = is_setup_ ? "--bind" : "--ro-bind";
    if (is_setup_) {
      add({"--overlay-src", "/usr", "--overlay", prepared + "/usr", prepared + "/overlay", "/usr"});
    } else if (system.prepared && !fs::is_empty(*system.prepared / "usr")) {
      add({"--overlay-src", "/usr", "--overlay-src", prepared + "/usr", "--ro-overlay", "/usr"});
    } else {
      add({"--ro-bind", "/usr", "/usr"});
    }
    for (const auto& path : existing("/{bin,sbin,lib,lib32,lib64}")) {
      add({fs::is_symlink(path) ? "--symlink" : "--ro-bind",
           fs::is_symlink(path) ? fs::read_symlink(path).string() : path, path});
    }
    if (system.prepared) {
      for (const char* folder : {"/etc", "/opt", "/root", "/autograder", "/work"})
        add({bind, prepared + folder, folder});
    }
    if (is_setup_ || !system.prepared) {
      add_file("/etc/passwd", "root:x:0:0::/root:/bin/sh\nstudent:x:1000:1000::/root:/bin/sh\n",
               "0644");
      add_file("/etc/group", "root:x:0:\nstudent:x:1000:\n", "0644");
      add_file("/etc/hosts", "127.0.0.1 localhost sandbox\n", "0644");
    }
    // The rest of /etc can hold secrets.
    for (const auto& path :
         existing("/etc/{ld.so.cache,alternatives,java-*,R,fonts,matplotlibrc,maven/"
                  "{m2.conf,logging}}")) {
      if (is_setup_ || !system.prepared || fs::exists(system.prepared->string() + path))
        add({"--ro-bind", path, path});
    }
    for (const fs::path& hidden : system.hidden) {
      std::error_code absent;
      const std::string path = fs::canonical(hidden, absent).string();
      if (absent || !path.starts_with("/usr/")) continue;
      if (fs::is_directory(path)) {
        add({"--tmpfs", path, "--remount-ro", path});
      } else {
        add({"--ro-bind", "/dev/null", path});
      }
    }
  }

  void add_devices() {
    add({"--proc", "/proc", "--symlink", "/proc/self/fd", "/dev/fd", "--symlink", "/tmp",
         "/dev/shm"});
    for (const char* device : {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"})
      add({"--dev-bind", device, device});
    int number = 0;
    for (const char* stream : {"/dev/stdin", "/dev/stdout", "/dev/stderr"}) {
      add({"--symlink", fmt::format("/proc/self/fd/{}", number++), stream});
    }
  }

  void add_own_files() {
    for (const auto& [name, bytes] : assets_under("sandbox")) {
      if (is_setup_ || !name.starts_with("setup-bin/"))
        add_file(fmt::format("/homeroom/{}", name), bytes, "0755");
    }
  }

  void add_environment(const System& system) {
    const auto set = [&](const char* name, const std::string& value) {
      add({"--setenv", name, value});
    };
    set("PATH", fmt::format("/homeroom/bin:{}{}", is_setup_ ? "/homeroom/setup-bin:" : "",
                            "/usr/local/bin:/usr/bin:/bin"));
    set("HOME", system.prepared ? "/root" : "/tmp");
    set("LANG", "C.UTF-8");
    set("TZ", "UTC");
    set("NODE_PATH", "/usr/local/lib/node_modules:/usr/lib/node_modules");
    set("PYTHONDONTWRITEBYTECODE", is_setup_ ? "" : "1");
    set("PYTHONHASHSEED", "0");  // the order of a set must not change a grade from run to run
    set("PIP_BREAK_SYSTEM_PACKAGES", "1");
    set("PIP_DISABLE_PIP_VERSION_CHECK", "1");
    set("PIP_ROOT_USER_ACTION", "ignore");
    set("PIP_NO_CACHE_DIR", "1");
    set("PIP_RETRIES", "0");
    set("npm_config_offline", "true");
    set("MPLBACKEND", "Agg");
    set("OPENBLAS_NUM_THREADS", "1");
  }

  void add_network() {
    add({"--share-net", "--setenv", "HOMEROOM_ONLINE", "1", "--unsetenv", "PIP_RETRIES",
         "--unsetenv", "npm_config_offline"});
    for (const auto& path :
         existing("/etc/{resolv.conf,ssl/certs,apt,pip.conf,maven/settings.xml}")) {
      add({"--ro-bind", path, path});
    }
    for (const char* name : {"http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY",
                             "NO_PROXY", "PIP_INDEX_URL", "npm_config_registry"}) {
      if (const char* value = std::getenv(name)) add({"--setenv", name, value});
    }
    // These tools carry their own lists of authorities, which lack a school's.
    for (const char* name : {"PIP_CERT", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE"}) {
      add({"--setenv", name, "/etc/ssl/certs/ca-certificates.crt"});
    }
  }

  bool is_setup_;
};

// Runs between fork and exec in a program with threads, so it makes system calls alone.
[[noreturn]] void become_bubblewrap(char* const* words, const std::vector<Descriptor>& files,
                                    int log, int channel, const char* prepared) {
  const auto require = [&](bool done, std::string_view what) {
    if (done) return;
    [[maybe_unused]] const auto written = write(log, what.data(), what.size());
    _exit(127);
  };
  const int passed = fcntl(channel, F_DUPFD_CLOEXEC, above_fixed_numbers);
  const int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
  require(close_range(channel_number, ~0U, CLOSE_RANGE_CLOEXEC) == 0,
          "this Linux is older than 5.14");
  require(dup2(null, 0) == 0 && dup2(log, 1) == 1 && dup2(log, 2) == 2 &&
              dup2(passed, channel_number) == channel_number,
          "could not pass descriptors");
  for (const Descriptor& file : files)
    require(fcntl(file.get(), F_SETFD, 0) == 0, "could not pass a file");

  constexpr rlimit no_core{0, 0};
  constexpr rlimit open_files{256, 1024};
  require(setrlimit(RLIMIT_CORE, &no_core) == 0 && setrlimit(RLIMIT_NOFILE, &open_files) == 0,
          "could not set limits");
  // If the machine runs out of memory, the kernel ends a sandbox first.
  const int badness = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  require(write(badness, "1000", 4) == 4, "could not write oom_score_adj");
  umask(022);
  if (const auto user = stand_in_user()) {
    require(
        prepared == nullptr || (unshare(CLONE_NEWNS) == 0 &&
                                mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
                                mount(prepared, reachable_folder, nullptr, MS_BIND, nullptr) == 0),
        "root may not mount here");
    require(syscall(SYS_setgroups, 0, nullptr) == 0 &&
                syscall(SYS_setresgid, *user, *user, *user) == 0 &&
                syscall(SYS_setresuid, *user, *user, *user) == 0,
            "could not give up root");
  }
  require(chdir("/") == 0, "could not change folder");
  // With no environment, bubblewrap's own processes hold no token that could be read from them.
  std::array<char*, 1> nothing{};
  execvpe(words[0], words, nothing.data());
  require(false, "bwrap is not installed");
  _exit(127);
}

}  // namespace

std::optional<uid_t> stand_in_user() {
  constexpr uid_t nobody = 65534;
  return geteuid() == 0 ? std::optional{nobody} : std::nullopt;
}

Bubblewrap::Bubblewrap(const System& system, Purpose purpose,
                       const std::vector<std::string>& command, int channel)
    : log_{memory_file()} {
  Arguments arguments{system, purpose};
  // Passed in a file, since a proxy's password may be among them and command lines are public.
  const std::string end(1, '\0');
  arguments.files.push_back(memory_file(join(arguments.words, end) + end));
  std::vector<std::string> line{"bwrap", "--args", std::to_string(arguments.files.back().get())};
  line.insert(line.end(), command.begin(), command.end());
  const auto words = c_strings(line);
  process_ = fork();
  if (process_ < 0) throw std::system_error{errno, std::generic_category(), "fork"};
  if (process_ == 0) {
    become_bubblewrap(words.data(), arguments.files, log_.get(), channel,
                      system.prepared ? system.prepared->c_str() : nullptr);
  }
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
  if (log.contains("Unknown option"))
    return "Install a newer bubblewrap: 0.8 to grade, 0.11 for a spec that has a setup.";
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
