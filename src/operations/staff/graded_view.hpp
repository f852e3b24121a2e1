// A class that has just been graded, as the command line shows it.
#pragma once
#include "operations/staff/grade.hpp"

namespace homeroom::operations {

View present_graded(const Graded& output);

}  // namespace homeroom::operations
