// Finds the files that a brief names.
#pragma once
#include <string>
#include <vector>

#include "brief/plain_text.hpp"

namespace homeroom::scaffold {

// Relative, portable paths, in order and without repeats.
std::vector<std::string> named_files(const std::vector<brief::TextBlock>& passages);

}  // namespace homeroom::scaffold
