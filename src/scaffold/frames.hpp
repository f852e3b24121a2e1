// Starts a project in a language that has no stubs, from assets/scaffolds/frames.toml.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "base/file_set.hpp"
#include "base/json.hpp"
#include "scaffold/sources.hpp"

namespace homeroom::scaffold {

struct Frame {
  std::string name;
  std::string title;
  std::vector<std::string> extensions;
  std::string entry;
  std::string folder;
  std::string build_file;

  std::string asset(std::string_view file) const {
    return "scaffolds/" + name + '/' + std::string{file};
  }
};

const std::vector<Frame>& frames();
// By name, title or extension. Null if there is none.
const Frame* find_frame(std::string_view name);

// Returns the values for its commands.md.
json::object add_frame(const Frame& frame, const std::string& title, const Reading& reading,
                       FileSet& files);

}  // namespace homeroom::scaffold
