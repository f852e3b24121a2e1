// What someone typed into an HTML editor, line for line and with its indentation, since it may be
// code.
#pragma once
#include <string>

namespace homeroom::brief {

std::string typed_text(const std::string& html);

}  // namespace homeroom::brief
