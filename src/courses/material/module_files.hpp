// Finds the slides and other documents that a course's modules hold or link to.
#pragma once
#include "courses/material/ingest.hpp"
#include "courses/selection.hpp"

namespace homeroom::courses {

// Downloading a file counts as viewing it, so one that must still be viewed is left out.
std::vector<Incoming> module_files(Context& context, const OpenCourse& course, Messages& warnings);

}  // namespace homeroom::courses
