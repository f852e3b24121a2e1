// Reads which students work together, from Canvas's export of groups or a sheet like it.
#pragma once
#include <map>
#include <string>

namespace homeroom::grading {

// The team of each id that has one, both without letter case.
using Teams = std::map<std::string, std::string>;
Teams read_teams(const std::string& file, std::string_view bytes);

}  // namespace homeroom::grading
