// Picks the source code out of a submission's files.
#pragma once
#include "base/file_set.hpp"
#include "similarity/statements.hpp"

namespace homeroom::similarity {

// As UTF-8 with plain line ends. `notes` hears of what was decoded or left out.
std::vector<SourceFile> sources_in(const Files& files, std::vector<std::string>& notes);

// Whether sources_in() would read a file of this name.
bool may_be_source(const std::string& path);

}  // namespace homeroom::similarity
