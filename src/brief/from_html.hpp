// Turns the HTML of Canvas's editor into the document tree.
#pragma once
#include <string_view>

#include "brief/document.hpp"

namespace homeroom::brief {

// Links keep their addresses as written.
Blocks from_html(std::string_view html);

}  // namespace homeroom::brief
