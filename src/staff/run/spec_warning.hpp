// What is wrong with everyone's work is more likely wrong with the spec.
#pragma once
#include "gradebook/run.hpp"
#include "grading/environments.hpp"
#include "grading/result.hpp"

namespace homeroom::staff {

// Puts the warning first among the run's.
void warn_of_spec(gradebook::Run& run, const std::vector<grading::TestReport>& reports);
// Likewise, if a part of the setup failed.
void warn_of_setup(gradebook::Run& run, const grading::Spec& spec, const grading::Host& host);

}  // namespace homeroom::staff
