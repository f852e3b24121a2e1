// How Canvas names what students upload, and the entries of its "Download Submissions" zip.
#pragma once
#include <optional>
#include <string>
#include <vector>

namespace homeroom::grading {

// What the file may have been called before Canvas or a browser renamed it to avoid a clash. The
// least changed comes first, since in part-1-2.py only the last number may be Canvas's.
std::vector<std::string> names_before_renaming(const std::string& name);

// <student>[_LATE]_<id>_<attachment>_<file>
struct CanvasName {
  std::string student;  // empty if grading is anonymous
  std::string id;
  std::string attachment;
  std::string file;
  bool is_late;
};

// One for each name, and empty for a name that is not of that form. They are read together because
// a group's name and a file's can hold numbers too, and the others show what ids look like.
std::vector<std::optional<CanvasName>> parse_canvas_names(const std::vector<std::string>& names);

}  // namespace homeroom::grading
