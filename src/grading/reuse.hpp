// Decides which of an earlier run's results still hold after the spec has changed.
//
// Each call, program and suite test starts from the same snapshot of the files, so its result
// depends on the test, the part and the submission as it was arranged, and on no name or points.
// Calls also share a process. Unless the code is plainly unable to leave anything in it, a call's
// key therefore takes in all the calls. Imported steps and autograders share everything, and have
// no keys.
#pragma once
#include <optional>
#include <vector>

#include "grading/intake/submission.hpp"
#include "grading/result.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::grading {

// Once the spec has been checked, since that fills in expected values and suites' cases.
void add_digests(Part& part);

// One for each of the part's tests.
std::vector<std::string> keys_for(const Part& part, const Submission& arranged);

// Under the test's present name and points. Empty if `earlier` has none with this key.
std::vector<TestResult> reused_results(const TestReport& earlier, const std::string& key,
                                       const Test& test);

}  // namespace homeroom::grading
