// Tests that look for different texts prove nothing if they would pass with each other's output.
// "Odd or even?" holds both answers, and so does "not prime".
#pragma once
#include <vector>

#include "grading/result.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::grading {

struct Verdict {
  const Test* test;
  TestResult* result;
};

// For a test that has passed.
void keep_printed(const Test& test, std::string_view output, TestResult& result);

// Marks them as unsure, and takes `printed` out of every result.
void doubt_fixed_answers(std::vector<Verdict> verdicts);

}  // namespace homeroom::grading
