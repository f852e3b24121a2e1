// Picks the source code out of a submission's files.
#pragma once
#include "grading/spec/spec.hpp"
#include "similarity/statements.hpp"

namespace homeroom::grading {

// As UTF-8 with plain line ends. `notes` hears of what was decoded or left out.
std::vector<similarity::SourceFile> sources_in(const Files& files, std::vector<std::string>& notes);

}  // namespace homeroom::grading
