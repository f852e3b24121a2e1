// The brief as plain text, for whatever reads its words.
#pragma once
#include <string>
#include <vector>

#include "brief/document.hpp"

namespace homeroom::brief {

struct TextBlock {
  std::string text;  // prose has its inline code in backticks, and no equations
  bool is_code = false;
  // What introduces it, if it is in a list or table: "Implement these functions:".
  std::string lead_in;
};

std::vector<TextBlock> text_blocks(const Blocks& blocks);
// One line: the start of the prose.
std::string summary(const Blocks& blocks, std::size_t characters);

}  // namespace homeroom::brief
