// Renders spans as Notion rich text.
#pragma once
#include <vector>

#include "base/json.hpp"
#include "brief/document.hpp"

namespace homeroom::brief {

constexpr std::size_t notion_equation_bytes = 1000;

// Notion refuses a whole request for one link that is relative, malformed or too long.
bool notion_accepts_link(const std::string& url);

// As many arrays as Notion's limits on one block demand, and at least one.
std::vector<json::array> to_rich_text(const Spans& spans);

}  // namespace homeroom::brief
