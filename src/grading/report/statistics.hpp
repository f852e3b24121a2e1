// Sums up a class.
#pragma once
#include <array>
#include <string>
#include <vector>

#include "grading/result.hpp"

namespace homeroom::grading {

struct PassRate {
  std::string name;
  std::size_t passed = 0;
  std::size_t taken = 0;

  double percent() const {
    return 100.0 * static_cast<double>(passed) / static_cast<double>(taken);
  }
};

struct Statistics {
  std::size_t graded = 0;
  std::size_t needs_review = 0;
  std::size_t not_graded = 0;
  double mean = 0;  // of those with a score
  double median = 0;
  double max_score = 0;
  std::array<std::size_t, 11> by_tenth{};  // 0–9%, 10–19%… and then 100%
  std::vector<PassRate> tests;             // and rules, in the spec's order
};

Statistics sum_up(const std::vector<SubmissionResult>& submissions);
// At most two decimals, and none that is a final zero.
std::string points_text(double points);

}  // namespace homeroom::grading
