#include "services/canvas/course_source.hpp"

#include <fmt/core.h>

#include "base/error.hpp"

namespace homeroom::canvas {

Assignment CourseSource::assignment(Id course_id, Id assignment_id) {
  for (Assignment& each : assignments(course_id)) {
    if (each.id == assignment_id) return std::move(each);
  }
  throw Error{Code::not_found,
              {compose("The course has no assignment {}", assignment_id),
               "See {homeroom list-assignments} for the course's ids."}};
}

}  // namespace homeroom::canvas
