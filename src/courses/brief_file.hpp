// One assignment from a file: a page saved from Canvas, other HTML, Markdown, PDF or DOCX.
#pragma once
#include <filesystem>
#include <memory>

#include "base/progress.hpp"
#include "services/canvas/course_source.hpp"

namespace homeroom::courses {

// Its course id is 0. Files that it links to are taken from its own folder and those below.
std::unique_ptr<canvas::CourseSource> open_brief_file(const std::filesystem::path& file,
                                                      const Progress& progress);

}  // namespace homeroom::courses
