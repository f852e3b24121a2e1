// .homeroom.json: which assignment a folder or repository is for, and what was put in it.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "base/file_set.hpp"
#include "workflow/workspace.hpp"

namespace homeroom::workflow {

constexpr char manifest_name[] = ".homeroom.json";

struct ManifestFile {
  std::string path;
  std::string sha256;  // as written, which tells a file that the student has since changed
};
BOOST_DESCRIBE_STRUCT(ManifestFile, (), (path, sha256))

struct Manifest {
  std::int64_t format = 1;
  std::string canvas_origin;  // empty for an export or a brief file
  canvas::Id course_id = 0;
  canvas::Id assignment_id = 0;
  std::string title;
  Route route;
  std::vector<ManifestFile> files;

  bool is_for(const Selection& selection) const;
};
BOOST_DESCRIBE_STRUCT(Manifest, (),
                      (format, canvas_origin, course_id, assignment_id, title, route, files))

std::string write_manifest(const Selection& selection, const Route& route, const FileSet& files);
// Empty if the folder has none.
std::optional<Manifest> read_manifest(const std::filesystem::path& folder);

}  // namespace homeroom::workflow
