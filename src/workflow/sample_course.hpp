// The course that `demo` uses, as an export whose deadlines are still ahead.
#pragma once
#include <string>

#include "base/clock.hpp"

namespace homeroom::workflow {

std::string sample_course_export(Instant today);

}
