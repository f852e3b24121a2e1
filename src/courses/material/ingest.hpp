// Puts documents into a user's course material.
#pragma once
#include <functional>

#include "core/context.hpp"
#include "courses/material/course_hit.hpp"
#include "search/material.hpp"

namespace homeroom::courses {

enum class Naming { own, in_folder, chosen };

struct Incoming {
  std::string name;       // as the user will see it
  std::string file_name;  // whose extension gives the format
  std::string url;
  DocumentDetails details;
  std::function<std::string()> read;
  Naming naming = Naming::own;
};

// A file, or all that can be read in a folder and below.
std::vector<Incoming> files_at(const std::filesystem::path& path, Messages& warnings);
// Of the files that cannot be read, names those that look like course material.
void warn_of_other_formats(std::vector<std::string> names, Messages& warnings);

struct DocumentSummary {
  canvas::Id course_id = 0;
  std::string document_id;
  std::string document_name;
  Message source_path;
  std::int64_t chunk_count = 0;
};
BOOST_DESCRIBE_STRUCT(DocumentSummary, (),
                      (course_id, document_id, document_name, source_path, chunk_count))
DocumentSummary summarize(const search::Source& source, canvas::Id course_id);

struct Ingested {
  std::vector<DocumentSummary> documents;
  std::vector<std::pair<std::string, Error>> failures;  // by name; they changed nothing
  Messages warnings;
};
Ingested ingest(Context& context, search::Materials& materials, const std::vector<Incoming>& files);

// The slug of its name, less the extension.
std::string document_id_of(std::string_view name);

}  // namespace homeroom::courses
