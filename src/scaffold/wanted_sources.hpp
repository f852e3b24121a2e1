// Which of the source files that a brief names are for the student to write.
#pragma once
#include <string>
#include <vector>

#include "brief/plain_text.hpp"

namespace homeroom::scaffold {

struct Wanted {
  std::vector<std::string> paths;
  bool lacks_courses_code = false;  // the brief builds on code that it does not link
};

// `has_code` says that the course's own code is in the workspace.
Wanted wanted_sources(const std::vector<brief::TextBlock>& passages,
                      const std::vector<std::string>& named, bool has_code);

// Whether the brief plainly says to write or hand in that file.
bool asks_for_file(const std::vector<brief::TextBlock>& passages, const std::string& path);

bool is_test(std::string_view path);

// Whether one of the first patterns comes shortly before the name, or one of the second after it.
bool is_said_of(const std::vector<brief::TextBlock>& passages, const std::string& path,
                std::string_view before, std::string_view after);

}  // namespace homeroom::scaffold
