// Fetches the text of a course's module items in as few requests as it can, and never in a way
// that changes the student's progress.
//
// Canvas counts a page as viewed once the API has sent its body, even in a list. So if any page
// must still be viewed, that one is left unread, and the others are fetched one at a time.
// Assignments and discussions come from their lists, which mark nothing.
#pragma once
#include <functional>
#include <map>

#include "base/progress.hpp"
#include "services/canvas/course_source.hpp"

namespace homeroom::courses {

struct ItemText {
  std::optional<std::string> html;
  std::string revision;
  bool is_unchanged = false;  // so it was not fetched
  std::optional<canvas::Id> assignment_id;
};

struct ModuleTexts {
  std::map<canvas::Id, ItemText> by_item;
  Messages warnings;
  bool is_complete = true;
};

struct PageBudget {
  std::size_t most_single_pages;
  // The assignment whose neighbours come first. It may wait for that to be known.
  std::function<canvas::Id()> assignment;
};

// `revisions` are those of the pages that are stored, by item.
ModuleTexts fetch_module_texts(canvas::CourseSource& source, canvas::Id course_id,
                               const std::vector<canvas::Module>& modules,
                               const std::map<canvas::Id, std::string>& revisions,
                               const std::optional<PageBudget>& budget, const Progress& progress);

}  // namespace homeroom::courses
