#include "sandbox/setup.hpp"

#include <unistd.h>

#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "sandbox/sandbox.hpp"
#include "sandbox/upkeep.hpp"

namespace homeroom::sandbox {
namespace {

constexpr char failures_file[] = "failed-commands";
constexpr char log_file[] = "log";

// Descriptor 3 gets each command that fails.
constexpr char launcher[] = R"(
if [[ $3 == online && -O /etc/apt ]]; then
  update-ca-certificates >/dev/null 2>&1
  apt-get -qq update
elif [[ $3 != online ]]; then
  # With no list of packages, apt would take a name for a pattern, and succeed.
  echo 'APT::Cmd::Pattern-Only "true";' >/tmp/.apt.conf
  export APT_CONFIG=/tmp/.apt.conf
fi
printf '%s' "$2" >/tmp/.setup
echo 'trap '\''echo "$BASH_COMMAND" >&3'\'' ERR; unset BASH_ENV' >/tmp/.on-start
cd "$1" && BASH_ENV=/tmp/.on-start bash /tmp/.setup
status=$?
rm -f /var/cache/apt/archives/*.deb
exit $status)";

void give_to_stand_in(const fs::path& folder) {
  const auto user = stand_in_user();
  if (!user) return;
  const auto give = [&](const fs::path& path) {
    if (lchown(path.c_str(), *user, *user) != 0)
      throw fs::filesystem_error{"", path, {errno, std::generic_category()}};
  };
  give(folder);
  for (const auto& entry : fs::recursive_directory_iterator{folder}) give(entry);
}

SetupReport run_script(const Setup& setup, const System& system, const Progress& progress) {
  constexpr double most_seconds = 3600;
  const bool is_online = system.network != Network::none;
  Sandbox sandbox{{.system = system, .disk_mb = 4096, .own_network = true, .setup_log = progress}};
  Cell cell{sandbox};
  for (const auto& [path, file] : setup.files) cell.write(fs::path{"/work"} / path, file);
  const Outcome outcome = cell.run({.words = {"bash", "-c", launcher, "setup", setup.directory,
                                              setup.script, is_online ? "online" : ""},
                                    .directory = "/work",
                                    .limits = {.cpu_seconds = most_seconds,
                                               .wall_seconds = most_seconds,
                                               .memory_bytes = 5120 * limits::megabyte,
                                               .output_bytes = 64 * limits::megabyte,
                                               .processes = 1024},
                                    .calls = "."});
  SetupReport report{.failed_commands = split(outcome.records, "\n"), .log = sandbox.finish()};
  if (outcome.ending != Ending::exited)
    report.log += "\nIt passed an hour, 5 GB of memory, 20 GB of disk or 64 MB of output.";
  report.succeeded = outcome.succeeded() && (is_online || report.failed_commands.empty());
  static const Pattern stand_in{R"((?m)^Homeroom: (\S+ stands in for \S+))"};
  for (const auto& match : stand_in.find_all(outcome.output))
    report.stand_ins.emplace_back(match[1]);
  return report;
}

}  // namespace

SetupReport run_setup(const Setup& setup, const System& system, const Progress& progress) {
  const fs::path& prepared = system.prepared.value();
  System drafted = system;
  const fs::path& draft = drafted.prepared.emplace(new_draft_of(prepared));
  try {
    if (!system.base) {
      for (const char* folder :
           {"usr", "overlay", "merged", "etc", "opt", "root", "autograder", "work", "downloads"})
        fs::create_directories(draft / folder);
      give_to_stand_in(draft);
    }
    SetupReport report = run_script(setup, drafted, progress);
    if (report.succeeded) {
      if (!system.base) remove_tree(draft / "overlay");
      replace_file(draft / failures_file,
                   prefix_of_bytes(join(report.failed_commands, "\n"), limits::megabyte));
      replace_file(draft / log_file, report.log);
      remove_tree(prepared);
      fs::rename(draft, prepared);
    }
    remove_tree(draft);
    return report;
  } catch (...) {
    remove_tree(draft);
    throw;
  }
}

std::vector<std::string> failed_in_setup(const System& system) {
  if (!system.prepared || !fs::exists(*system.prepared / failures_file)) return {};
  return split(read_file(*system.prepared / failures_file, limits::megabyte), "\n");
}

std::string log_of_setup(const System& system) {
  if (!system.prepared || !fs::exists(*system.prepared / log_file)) return "";
  return read_file(*system.prepared / log_file, limits::megabyte);
}

}  // namespace homeroom::sandbox
