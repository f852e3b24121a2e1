// What nbgrader's source notebooks wrote when they last ran, which would pass for a student's work.
#pragma once
#include "grading/spec/spec.hpp"

namespace homeroom::grading {

// Moves from its `files` to its `leftovers` those that the solution writes and can do without.
void set_leftovers_aside(Part& part, sandbox::Sandbox& sandbox);

}  // namespace homeroom::grading
