// One assignment from a file: a page saved from Canvas, other HTML, or Markdown.
#pragma once
#include <filesystem>
#include <memory>

#include "services/canvas/course_source.hpp"

namespace homeroom::workflow {

// Its course id is 0. Files that it links to are taken from its own folder and those below.
std::unique_ptr<canvas::CourseSource> open_brief_file(const std::filesystem::path& file);

}  // namespace homeroom::workflow
