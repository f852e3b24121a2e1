// Writes grades.csv, index.html for staff, and feedback/ID.html for each student.
#pragma once
#include <filesystem>
#include <string>

#include "grading/run.hpp"

namespace homeroom::grading {

void write_reports(const Run& run, const std::filesystem::path& folder);

// With Canvas's ids, in its gradebook's import format.
std::string grades_csv(const Run& run);

}  // namespace homeroom::grading
