// Which of a submission's files an agent can read, by assets/review/files.toml.
#pragma once
#include <functional>

#include "grading/spec/spec.hpp"
#include "syntax/prose.hpp"

namespace homeroom::grading {

struct Readable {
  std::string path;
  std::string text;  // UTF-8, with \n line ends
  std::function<std::vector<syntax::Prose>(std::string_view text)>
      find_prose;  // empty if all of it is prose
};

struct Sorted {
  std::vector<Readable> readable;
  std::vector<std::string> unreadable;
  std::vector<std::string> documents;  // the unreadable ones that may hold part of the answer
};

// Leaves out the staff's files, and starter files that the student has not changed.
Sorted sort_files(const Files& files, const Part& part);

}  // namespace homeroom::grading
