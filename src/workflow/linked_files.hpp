// Fetches the course files that a brief links to, and points the links at the copies.
#pragma once
#include <string>
#include <vector>

#include "base/file_set.hpp"
#include "base/progress.hpp"
#include "brief/document.hpp"
#include "workflow/routing.hpp"
#include "workflow/selection.hpp"

namespace homeroom::workflow {

struct LinkedFiles {
  bool has_starter_archive = false;
  std::vector<std::string> warnings;
};

// A file that cannot be had (absent, locked, too large) keeps its link and gets a warning.
// A failure that may pass throws, so that no workspace is made without the file.
LinkedFiles fetch_linked_files(const Selection& selection, AssignmentType type,
                               brief::Blocks& brief, FileSet& files, const Progress& progress);

}  // namespace homeroom::workflow
