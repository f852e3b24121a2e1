// Judges a spec's rules on the syntax trees of the student's files, never on their text.
#pragma once
#include <vector>

#include "grading/intake/submission.hpp"
#include "grading/result.hpp"

namespace homeroom::grading {

std::vector<TestResult> judge_rules(const Part& part, const Submission& submission);

}
