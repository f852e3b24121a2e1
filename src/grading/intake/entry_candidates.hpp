// Which of a submission's sources may be where its program starts.
#pragma once
#include <string>
#include <vector>

#include "grading/spec/spec.hpp"

namespace homeroom::grading {

// The file's name in lower case, without its extension.
std::string stem_of(std::string_view path);

// Best first. `wanted` is the name that the spec or the language expects.
std::vector<std::string> entry_candidates(std::vector<std::string> sources,
                                          const std::string& wanted, const Files& files,
                                          const Part& part);

}  // namespace homeroom::grading
