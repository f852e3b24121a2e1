// Files held in memory, under paths that work on Linux, macOS, Windows and GitHub alike.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace homeroom {

struct File {
  std::string bytes;
  bool executable = false;
};

using Files = std::map<std::string, File>;  // by path

// In lower case, without the dot.
std::string extension_of(std::string_view path);
std::string_view file_name_of(std::string_view path);
std::string_view without_extension(std::string_view path);

// One part of a path. A long name is cut and marked, so that it stays distinct.
std::string portable_name(std::string_view name);
// Empty for a path that is absolute or climbs with "..".
std::optional<std::string> portable_path(std::string_view path);

// What operating systems and tools leave among people's files: .DS_Store, __MACOSX, .git and such.
bool is_clutter(std::string_view path);

// Of pairs that start with a path. With its slash, and empty unless one folder holds them all.
template <class Files>
std::string top_folder(const Files& files) {
  if (files.empty()) return "";
  const std::string& first = files.begin()->first;
  std::string folder = first.substr(0, first.find('/') + 1);
  for (const auto& [path, file] : files) {
    if (!path.starts_with(folder)) return "";
  }
  return folder;
}

class FileSet {
 public:
  // Takes a portable path. Returns the one used, which gains "-2", "-3"… where it would clash
  // with another on a file system that ignores letter case.
  std::string add(std::string_view path, File file);
  // Keeps a path from add(), for the file that put() will bring.
  void reserve(std::string_view path);
  // Writes at exactly this path.
  void put(const std::string& path, File file);

  // Frees the path. Its folders stay taken.
  void remove(const std::string& path);

  // Whether a file or folder has this path, in any letter case.
  bool taken(std::string_view path) const;
  std::vector<std::string> paths() const;
  const std::map<std::string, File>& files() const { return files_; }

 private:
  enum class Kind { file, folder };
  struct Entry {
    Kind kind;
    std::string path;
  };
  std::string claim(std::string_view path);

  std::map<std::string, File> files_;
  std::map<std::string, Entry> entries_;  // by folded path
};

}  // namespace homeroom
