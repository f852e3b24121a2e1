// One course from an .imscc export, which needs no token.
#pragma once
#include <filesystem>
#include <memory>

#include "services/canvas/course_source.hpp"

namespace homeroom::canvas {

std::unique_ptr<CourseSource> open_export(const std::filesystem::path& file);

}
