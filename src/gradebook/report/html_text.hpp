// Puts students' text into HTML, as text.
#pragma once
#include <string>
#include <string_view>

namespace homeroom::gradebook {

std::string html_text(std::string_view text);
// With spaces, tabs and line ends made visible, and each line marked that differs from the same
// line of `other`.
std::string html_lines(std::string_view text, std::string_view other);

}  // namespace homeroom::gradebook
