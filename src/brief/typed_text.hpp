// What someone typed into an HTML editor, line for line and with its indentation, since it may be
// code.
#pragma once
#include <string>

namespace homeroom::brief {

struct TypedText {
  std::string text;  // with each equation's LaTeX, and each link's address
  int media = 0;     // pictures and recordings, which the text lacks
};

TypedText typed_text(const std::string& html);

}  // namespace homeroom::brief
