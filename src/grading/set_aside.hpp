// Files that were not graded, and that may be why marks were lost.
#pragma once
#include <optional>

#include "grading/intake/submission.hpp"

namespace homeroom::grading {

// Whether it is a script that nothing runs or imports.
bool is_spare(const std::string& path, const Part& part, const Submission& arranged);

std::optional<Flag> flag_of_second_version(const Part& part, const Submission& arranged);

struct Variant {
  Part part;
  Flag flag;  // for work that passes more of its tests
};
// With the student's copies of the staff's code, and with the part's leftovers.
std::optional<Variant> variant_with_files_set_aside(const Part& part, const Submission& arranged);

}  // namespace homeroom::grading
