// Splits prose and code alike into words.
#pragma once
#include <string_view>
#include <vector>

namespace homeroom::grading {

// Runs of letters and runs of digits, with camelCase split too.
std::vector<std::string_view> words_in(std::string_view text);

}  // namespace homeroom::grading
