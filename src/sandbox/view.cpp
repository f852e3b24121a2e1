#include "sandbox/view.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <glob.h>
#include <sys/mman.h>

#include "base/assets.hpp"
#include "base/files.hpp"
#include "sandbox/seccomp.hpp"

namespace homeroom::sandbox {
namespace {

std::vector<std::string> existing(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

std::vector<std::string> folders_of_usr() {
  std::vector<std::string> folders;
  for (const auto& entry :
       fs::recursive_directory_iterator{"/usr", fs::directory_options::skip_permission_denied}) {
    if (!entry.is_symlink() && entry.is_directory())
      folders.push_back(entry.path().native().substr(std::size("/usr")));
  }
  return folders;
}

class Builder : public View {
 public:
  Builder(const System& system, Purpose purpose)
      : is_setup_{purpose == Purpose::setup}, is_online_{system.network != Network::none} {
    add({"--unshare-ipc", "--unshare-pid", "--unshare-uts", "--unshare-cgroup-try",
         "--die-with-parent", "--new-session", "--hostname", "sandbox", "--clearenv"});
    if (!is_online_) add({"--unshare-net"});
    // A whole system has its user namespace already.
    system.base ? add({"--cap-add", "ALL"})
                : add({"--unshare-user", "--uid", "1000", "--gid", "1000"});
    if (purpose == Purpose::upkeep) {
      add({"--ro-bind", "/", "/", "--bind", reachable_folder, reachable_folder, "--dev", "/dev",
           "--proc", "/proc", "--tmpfs", "/tmp", "--setenv", "PATH",
           "/usr/sbin:/usr/bin:/sbin:/bin"});
      pass_on_proxy();
      return;
    }
    files.push_back(memory_file());
    write_seccomp_filter(files.back(), purpose);
    lseek(files.back().get(), 0, SEEK_SET);
    add({"--seccomp", std::to_string(files.back().get())});

    add_system(system);
    add_devices();
    add_own_files();
    // Copied, since their folder may be closed to the sandbox's user, and may hold secrets.
    for (const auto& [name, file] : system.programs) {
      const Descriptor opened{open(file.c_str(), O_RDONLY | O_CLOEXEC)};
      files.emplace_back(fcntl(opened.get(), F_DUPFD_CLOEXEC, above_fixed_numbers));
      add({"--perms", "0755", "--file", std::to_string(files.back().get()), "/homeroom/" + name});
    }
    if (system.shared) add({"--ro-bind", system.shared->generic_string(), "/homeroom/shared"});
    add_environment(system);
    if (is_online_) add_network(system);
    // What a library writes as the warden loads it goes here. Each cell has a /tmp of its own.
    add({!system.preloaded.empty() ? "--tmpfs" : "--dir", "/tmp", "--dir", "/mnt", "--dir",
         "/autograder"});
    is_setup_ ? add({"--dir", "/var/tmp"}) : add({"--remount-ro", "/"});
  }

  void add(std::initializer_list<std::string> more) { words.insert(words.end(), more); }

 private:
  void add_file(const std::string& path, std::string_view bytes, const char* mode) {
    files.push_back(memory_file(bytes));
    add({"--perms", mode, "--file", std::to_string(files.back().get()), path});
  }

  void add_system(const System& system) {
    if (!system.base) return add_toolchains(system);
    // The cell runs on this machine's Python, and moves into the system.
    add_toolchains({.hidden = system.hidden});
    add({"--ro-bind", "/mnt/base", "/system/base", is_setup_ || is_online_ ? "--bind" : "--ro-bind",
         "/mnt/prepared", "/system/prepared"});
  }

  void add_toolchains(const System& system) {
    const std::string prepared =
        stand_in_user() ? reachable_folder : system.prepared.value_or("").generic_string();
    const char* bind = is_setup_ && system.prepared ? "--bind" : "--ro-bind";
    if (is_setup_ && system.prepared) {
      overlay = "lowerdir=merged:/usr,upperdir=usr,workdir=overlay,userxattr";
      // Offline there is nothing to install, and walking /usr takes time.
      if (is_online_) own_folders = folders_of_usr();
    } else if (system.prepared && !fs::is_empty(*system.prepared / "usr")) {
      overlay = "lowerdir=usr:/usr,userxattr";
    }
    add({bind, overlay != nullptr ? prepared + "/merged" : "/usr", "/usr"});
    for (const auto& path : existing("/{bin,sbin,lib,lib32,lib64}")) {
      add({fs::is_symlink(path) ? "--symlink" : "--ro-bind",
           fs::is_symlink(path) ? fs::read_symlink(path).generic_string() : path, path});
    }
    if (system.prepared) {
      for (const char* folder : {"/etc", "/opt", "/root", "/autograder", "/work"})
        add({bind, prepared + folder, folder});
      add({is_online_ ? "--bind-try" : "--ro-bind-try", prepared + "/downloads",
           "/system/prepared/downloads"});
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
                  "{m2.conf,logging}}"))
      add_from_etc(system, path);
    for (const fs::path& hidden : system.hidden) {
      std::error_code absent;
      const std::string path = fs::canonical(hidden, absent).generic_string();
      if (absent || !path.starts_with("/usr/")) continue;
      if (fs::is_directory(path)) {
        add({"--tmpfs", path, "--remount-ro", path});
      } else {
        add({"--ro-bind", "/dev/null", path});
      }
    }
  }

  // A setup's /etc is read-only later, and has only the mount points that the setup had.
  void add_from_etc(const System& system, const std::string& path) {
    if (is_setup_ || !system.prepared || fs::exists(system.prepared->generic_string() + path))
      add({"--ro-bind", path, path});
  }

  void add_devices() {
    add({"--proc", "/proc", "--dir", "/dev", "--dir", "/dev/pts", "--symlink", "pts/ptmx",
         "/dev/ptmx", "--symlink", "/proc/self/fd", "/dev/fd", "--symlink", "/tmp", "/dev/shm"});
    for (const char* device : {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty"})
      add({"--dev-bind", device, device});
    int number = 0;
    for (const char* stream : {"/dev/stdin", "/dev/stdout", "/dev/stderr"}) {
      add({"--symlink", fmt::format("/proc/self/fd/{}", number++), stream});
    }
  }

  void add_own_files() {
    add({"--dir", "/homeroom", "--dir", "/homeroom/bin"});
    for (const auto& [name, bytes] : assets_under("sandbox"))
      add_file(fmt::format("/homeroom/{}", name), bytes, "0755");
  }

  void add_environment(const System& system) {
    const auto set = [&](const char* name, const std::string& value) {
      add({"--setenv", name, value});
    };
    set("PATH", "/homeroom/bin:/usr/local/go/bin:/usr/local/bin:/usr/bin:/bin");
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
    set("PIP_NO_INDEX", "1");
    if (system.prepared && !is_online_) set("PIP_FIND_LINKS", "/root/.cache/wheels");
    if (is_online_ && !is_setup_) set("PIP_LOG", "/root/.pip-log");
    set("npm_config_offline", "true");
    set("CARGO_NET_OFFLINE", "true");
    set("GOPROXY", "off");
    set("GOTOOLCHAIN", "local");
    set("MPLBACKEND", "Agg");
    set("OPENBLAS_NUM_THREADS", "1");
  }

  void pass_on(std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (const char* value = std::getenv(name)) add({"--setenv", name, value});
    }
  }

  void pass_on_proxy() {
    pass_on({"http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"});
  }

  void add_network(const System& system) {
    const Network network = system.network;
    for (const char* name : {"PIP_NO_INDEX", "GOPROXY", "npm_config_offline", "CARGO_NET_OFFLINE"})
      add({"--unsetenv", name});
    // The operator's own settings may hold passwords, and are not for a server's users.
    for (const auto& path :
         existing(network == Network::open ? "/etc/{resolv.conf,ssl/certs,pip.conf}"
                                           : "/etc/{resolv.conf,ssl/certs}"))
      add_from_etc(system.base ? System{} : system, path);
    if (network == Network::open) pass_on_proxy();
    pass_on({"PIP_INDEX_URL", "npm_config_registry", "GOPROXY"});
    // These tools carry their own lists of authorities, which lack a school's.
    for (const char* name :
         {"PIP_CERT", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE",
          "CURL_CA_BUNDLE", "CONDA_SSL_VERIFY", "MAMBA_SSL_VERIFY"}) {
      add({"--setenv", name, "/etc/ssl/certs/ca-certificates.crt"});
    }
  }

  bool is_setup_;
  bool is_online_;
};

}  // namespace

Descriptor memory_file(std::string_view bytes) {
  const Descriptor made{memfd_create("homeroom", MFD_CLOEXEC)};
  Descriptor file{fcntl(made.get(), F_DUPFD_CLOEXEC, above_fixed_numbers)};
  if (!file ||
      (!bytes.empty() && pwrite(file.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes))) {
    throw std::system_error{errno, std::generic_category(), "memfd"};
  }
  return file;
}

View view_of(const System& system, Purpose purpose) { return Builder{system, purpose}; }

}  // namespace homeroom::sandbox
