// Adds the starter code, README and tests of a coding assignment around the course's own files.
#pragma once
#include <optional>
#include <string>

#include "base/file_set.hpp"
#include "brief/document.hpp"

namespace homeroom::scaffold {

struct Order {
  std::string title;
  std::string due;       // as a person reads it
  std::string language;  // one with no starter code gets the README alone
  const brief::Blocks& brief;
  bool has_starter_archive = false;
};

// Never replaces a file of the course's. Returns the GitHub Actions workflow that runs the tests,
// if there are any.
std::optional<std::string> add_scaffold(const Order& order, FileSet& files);

}  // namespace homeroom::scaffold
