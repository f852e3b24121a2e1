// A student's feedback as plain text, for a comment in Canvas.
#pragma once
#include "grading/result.hpp"

namespace homeroom::gradebook {

using namespace grading;

std::string adjustment_text(const Adjustment& adjustment);
// With nothing of a hidden test but its points. Empty if there is nothing to say.
std::string feedback_text(const SubmissionResult& result);

}  // namespace homeroom::gradebook
