// Reads a brief written in GitHub Markdown, by way of HTML.
#pragma once
#include <string>
#include <string_view>

namespace homeroom::brief {

std::string markdown_to_html(std::string_view markdown);

}
