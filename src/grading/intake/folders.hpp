// Takes away the folders that wrap people's files.
#pragma once
#include <map>
#include <string>

#include "base/file_set.hpp"

namespace homeroom::grading {

// Moves what is in `folder` to the top, over anything of the same name.
inline void lift(std::map<std::string, File>& files, const std::string& folder) {
  std::map<std::string, File> lifted;
  for (auto& [path, file] : files) {
    if (path.starts_with(folder)) lifted[path.substr(folder.size())] = std::move(file);
  }
  std::erase_if(files, [&](const auto& each) { return each.first.starts_with(folder); });
  lifted.merge(files);
  files = std::move(lifted);
}

}  // namespace homeroom::grading
