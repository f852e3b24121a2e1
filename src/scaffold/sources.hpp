// Writes the source files and the first test, in one language.
#pragma once
#include <string>
#include <vector>

#include "base/json.hpp"
#include "brief/plain_text.hpp"
#include "languages/language.hpp"
#include "scaffold/scaffold.hpp"

namespace homeroom::scaffold {

struct Reading {
  std::vector<brief::TextBlock> passages;
  std::vector<std::string> named_files;
  Triggers triggers;
};

struct Sources {
  Domain domain = Domain::coding_general;
  json::object facts;  // for the templates that say how to run and test them
  std::vector<std::string> requirements;

  // Under assets/scaffolds/, for a domain that has a project of its own.
  std::optional<std::string> project_folder() const;
};

// Whether it is a script's `main` as it is generated, with no stub in it.
bool is_empty_entry(std::string_view path, std::string_view bytes);

Sources add_sources(const ScaffoldRequest& request, const Language& language,
                    const Reading& reading, FileSet& files);

}  // namespace homeroom::scaffold
