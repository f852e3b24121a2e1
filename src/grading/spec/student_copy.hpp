// A spec as students may have it: with no solution, no hidden test and none of the staff's
// comments.
#pragma once
#include "grading/spec/spec.hpp"

namespace homeroom::grading {

// The cases of its suites must be known, as they are after preflight.
Files student_copy_of(const Spec& spec);

}  // namespace homeroom::grading
