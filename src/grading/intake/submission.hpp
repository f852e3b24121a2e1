// One student's files, as handed in and as the spec expects them.
#pragma once
#include <string>
#include <vector>

#include "grading/intake/roster.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::grading {

struct Submission {
  Files files;
  bool is_from_canvas = false;
  std::string entry;                   // once arranged; empty if there is no file to start from
  std::vector<std::string> own_tests;  // which are not judged, and are kept from the staff's suites
  std::vector<std::string> notes;
  std::vector<std::string> flags;
};

// Reads the files and unpacks archives. Throws if one is damaged or past the limits.
Submission unpack(const Handin& handin);
// Gives the files the places, names and encoding that this part's tests expect.
Submission arrange(Submission submission, const Part& part);

}  // namespace homeroom::grading
