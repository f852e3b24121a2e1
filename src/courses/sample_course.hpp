// The course that `demo` uses, as an export whose deadlines are still ahead.
#pragma once
#include <string>

#include "base/clock.hpp"

namespace homeroom::courses {

std::string sample_course_export(Instant today);

}
