// Finds the C, C++ and Java signatures in a brief that are sure to compile on their own.
#pragma once
#include <string>
#include <vector>

#include "brief/plain_text.hpp"
#include "languages/language.hpp"

namespace homeroom::scaffold {

struct Signature {
  std::string name;
  std::string source;
};

// One for each name. Those that use any but built-in and standard types are left out.
std::vector<Signature> named_signatures(const std::vector<brief::TextBlock>& passages,
                                        const Language& language);

}  // namespace homeroom::scaffold
