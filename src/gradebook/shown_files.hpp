// A submission's files as staff are shown them.
#pragma once
#include <map>

#include "gradebook/files.hpp"
#include "gradebook/result.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::gradebook {

struct ShownFile {
  std::string path;                   // each cell of a notebook counts as a file
  std::optional<std::string> text;    // unless it is large, or is not text
  Omittable<std::string> media_type;  // if it is to be downloaded
};
BOOST_DESCRIBE_STRUCT(ShownFile, (), (path, text, media_type))

std::vector<ShownFile> shown_files(store::Database& database, store::Owner owner,
                                   const Manifest& manifest);
// Of a file or a notebook's picture that is listed. Throws if there is none.
std::string bytes_to_download(store::Database& database, store::Owner owner,
                              const Manifest& manifest, const std::string& path);

// Of a picture or a PDF, by its name; otherwise that of unknown bytes.
std::string media_type_of(std::string_view path);

// The agents cite a file by the name that it was graded under, which may not be the student's.
void cite_shown_files(const std::vector<ShownFile>& files, std::vector<CriterionResult>& criteria);

}  // namespace homeroom::gradebook
