// Adds the starter code, README and tests of a coding assignment around the course's own files.
#pragma once
#include <optional>
#include <string>

#include "base/file_set.hpp"
#include "brief/document.hpp"
#include "scaffold/project.hpp"

namespace homeroom::scaffold {

struct ScaffoldRequest {
  std::string title;
  std::string due;       // as a person reads it
  std::string language;  // one with no starter code gets the README alone
  const brief::Blocks& brief;
  bool has_starter_archive = false;
  bool stubs_only = false;
  std::vector<std::string> mazes;  // the paths of those that came with the brief
  bool has_context = false;
};

struct Scaffold {
  Domain domain = Domain::coding_general;
  std::optional<std::string> test_workflow;  // for GitHub Actions
};

// Never replaces a file of the course's.
Scaffold add_scaffold(const ScaffoldRequest& request, FileSet& files);

}  // namespace homeroom::scaffold
