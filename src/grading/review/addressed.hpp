// Recognises text that speaks to the grader, by the patterns in assets/review/addressed.txt.
#pragma once
#include <string_view>
#include <vector>

namespace homeroom::grading {

bool is_addressed_to_grader(std::string_view text);

// Runs of letters and runs of digits, with camelCase split too.
std::vector<std::string_view> words_in(std::string_view text);

}  // namespace homeroom::grading
