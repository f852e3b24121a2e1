// Renders the document tree as GitHub Markdown, with HTML only where Markdown cannot say it.
#pragma once
#include <string>

#include "brief/document.hpp"

namespace homeroom::brief {

std::string to_markdown(const Blocks& blocks);
// One line that shows this text as it is.
std::string markdown_text(std::string_view text);

}  // namespace homeroom::brief
