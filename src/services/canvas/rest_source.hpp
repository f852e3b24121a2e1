// Courses from a live Canvas, as one user sees them.
#pragma once
#include <memory>

#include "base/http.hpp"
#include "services/canvas/course_source.hpp"

namespace homeroom::canvas {

std::unique_ptr<CourseSource> open_rest_source(http::Client& http, http::Endpoint endpoint);

}
