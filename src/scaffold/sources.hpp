// Writes the source files and the first test, in one language.
#pragma once
#include <string>
#include <vector>

#include "base/json.hpp"
#include "brief/passages.hpp"
#include "scaffold/language.hpp"
#include "scaffold/scaffold.hpp"

namespace homeroom::scaffold {

struct Sources {
  json::object facts;  // for the templates that say how to run and test them
  std::vector<std::string> requirements;
};

Sources add_sources(const Order& order, const Language& language,
                    const std::vector<brief::Passage>& passages,
                    const std::vector<std::string>& named_files, FileSet& files);

}  // namespace homeroom::scaffold
