// A submission's files as they are kept for staff to look at.
#pragma once
#include <map>

#include "grading/result.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::gradebook {

using namespace grading;

struct KeptFile {
  std::string path;                   // each cell of a notebook counts as a file
  std::optional<std::string> text;    // unless it is large, or is not text
  Omittable<std::string> media_type;  // if its bytes are kept apart
};
BOOST_DESCRIBE_STRUCT(KeptFile, (), (path, text, media_type))

struct KeptFiles {
  std::vector<KeptFile> list;
  std::map<std::string, std::string> base64;  // by path: pictures, documents and very long code
};
KeptFiles files_to_keep(const Files& handed_in);

// Of a picture or a PDF, by its name; otherwise that of unknown bytes.
std::string media_type_of(std::string_view path);

// The agents cite a file by the name that it was graded under, which may not be the student's.
void cite_kept_files(const std::vector<KeptFile>& files, std::vector<CriterionResult>& criteria);

}  // namespace homeroom::gradebook
