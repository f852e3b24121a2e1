// Finds the verdicts that may be our doing or the spec's, and not the student's.
#pragma once
#include <span>

#include "grading/intake/submission.hpp"
#include "grading/result.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::grading {

// One for all the tests that are unsure, and one for the first failure that may not be their fault.
Flags doubts_about(const TestReport& report, const Submission& handed_in, const Spec& spec);

// If what a program printed shows that it tried to download something.
std::optional<Flag> doubt_of_network(std::string_view said);

// If what failed wanted a newer Java or Gradle, or a git repository.
std::optional<Flag> doubt_of_system(std::string_view said);

}  // namespace homeroom::grading
