// Renders the text of one paragraph as GitHub Markdown that reads back as the same text.
#pragma once
#include <string>

#include "brief/document.hpp"

namespace homeroom::brief {

enum class Lines { many, one };
std::string spans_to_markdown(const Spans& spans, Lines lines);

// A run of backticks longer than any in the text, and at least this long.
std::string fence_for(std::string_view text, std::size_t at_least);

}  // namespace homeroom::brief
