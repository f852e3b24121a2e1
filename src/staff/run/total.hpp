// What a run with a Gradescope autograder is out of. docs/autograders.md gives the order of choice.
#pragma once
#include "gradebook/run.hpp"
#include "grading/result.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::staff {

// `last` is that of the assignment's run before.
gradebook::Total total_for(const grading::Spec& spec, const gradebook::Run& run,
                           std::optional<double> stated, std::optional<double> of_solution,
                           const std::optional<gradebook::Total>& last,
                           const std::vector<grading::TestReport>& reports);

}  // namespace homeroom::staff
