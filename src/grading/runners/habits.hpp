// Signs in a student's code that a failed test is worth running again in another way.
#pragma once
#include "grading/intake/submission.hpp"
#include "languages/language.hpp"

namespace homeroom::grading {

// A second Scanner finds that the first took all the input, and Node.js drops the lines that come
// between two questions.
bool may_lose_input(const Submission& submission);

// Whether the entry may use its own functions as it loads.
bool calls_at_top_level(const Submission& submission, const Language& language);

}  // namespace homeroom::grading
