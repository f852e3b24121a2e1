#include "student/own_files.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "workspaces/manifest.hpp"

namespace homeroom::student {
namespace {

// An empty repository of our own reads .gitignore as git does, and none of the folder's settings.
std::vector<std::string> not_ignored(const fs::path& folder) {
  const Scratch scratch{fs::temp_directory_path() / ("homeroom-" + random_token())};
  run_git(scratch.path.string(), {"init", "--quiet", "--bare", "--template="});
  const auto listed =
      run_git(folder.string(), {"--git-dir=" + scratch.path.string(), "--work-tree=.", "ls-files",
                                "-z", "--others", "--exclude-standard", "--exclude=node_modules",
                                "--exclude=.venv", "--exclude=venv"});
  if (listed && listed->exit_code == 0) return split(listed->output, std::string_view{"\0", 1});
  throw Error{Code::invalid_input,
              {compose("git could not list the files of {}: {}", folder,
                       listed ? one_line(listed->output) : "it is not installed"),
               "Install git, and check the folder's permissions."}};
}

}  // namespace

bool is_private(std::string_view path) {
  static const Pattern names{R"((?i)(^|/)(\.git(/|$)|\.env(\.[^/]*)?$|COURSE_CONTEXT\.md$))"};
  return names.found_in(path) && !path.ends_with(".env.example");
}

bool is_handout(std::string_view path) {
  return one_of(file_name_of(path), {"homeroom.toml", "ASSIGNMENT.md", "ASSIGNMENT.new.md"}) ||
         path.starts_with("course-tests/") || path.contains("/course-tests/");
}

OwnFiles own_files(const fs::path& folder) {
  OwnFiles own;
  std::size_t size = 0;
  for (const std::string& path : not_ignored(folder)) {
    const fs::path file = folder / path;
    if (is_clutter(path) || path == workspaces::manifest_name) continue;
    if (is_private(path) || !is_text(path) || !fs::is_regular_file(fs::symlink_status(file))) {
      own.left_out.push_back(one_line(path));
      continue;
    }
    size += fs::file_size(file);
    if (size > limits::workspace_bytes || own.files.size() >= limits::archive_entries) {
      throw Error{
          Code::too_large,
          {compose("{} holds more than {} or {}", folder, counted(limits::archive_entries, "file"),
                   megabytes(limits::workspace_bytes)),
           "Add what is not your work to .gitignore."}};
    }
    own.files[path] = read_with_mode(file, limits::workspace_bytes);
  }
  return own;
}

}  // namespace homeroom::student
