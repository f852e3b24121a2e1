// All that the agents may know of one submission.
#pragma once
#include "grading/intake/submission.hpp"
#include "grading/result.hpp"
#include "grading/review/anonymizer.hpp"
#include "grading/review/listing.hpp"
#include "grading/review/rubric.hpp"

namespace homeroom::grading {

struct Exhibit {
  std::string facts;  // the results of tests and rules, and the files that are not shown
  Listing code;
  Listing documented;     // with comments and prose; only if a criterion is about them
  std::size_t bytes = 0;  // past the limit, the listings are empty
  std::string largest_file;
  std::vector<std::string> unseen_files;
  Flags flags;
};

Exhibit exhibit_of(const Submission& handed_in, const TestReport& tested, const Rubric& rubric,
                   const Anonymizer& anonymizer);

}  // namespace homeroom::grading
