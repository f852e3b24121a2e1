#include "courses/sample_course.hpp"

#include <fmt/core.h>

#include "base/archive.hpp"
#include "base/assets.hpp"
#include "base/template.hpp"

namespace homeroom::courses {

std::string sample_course_export(Instant today) {
  using namespace std::chrono;
  json::object dates;
  for (int day = 1; day <= 30; ++day) {
    dates[fmt::format("in_{}_days", day)] = rfc3339(floor<days>(today) + days{day} + 17h);
  }
  FileSet course;
  std::map<std::string, FileSet> archives;  // a folder whose name ends in .zip becomes one
  for (const auto& [name, bytes] : assets_under("demo/course")) {
    if (const auto end = name.find(".zip/"); end != std::string_view::npos) {
      archives[std::string{name.substr(0, end)} + ".zip"].add(name.substr(end + 5),
                                                              {std::string{bytes}});
    } else if (name.ends_with(".xml")) {
      course.add(name, {render_template(fmt::format("demo/course/{}", name), dates)});
    } else {
      course.add(name, {std::string{bytes}});
    }
  }
  for (const auto& [name, files] : archives) course.add(name, {write_zip(files)});
  return write_zip(course);
}

}  // namespace homeroom::courses
