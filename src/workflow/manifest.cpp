#include "workflow/manifest.hpp"

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/files.hpp"

namespace homeroom::workflow {

bool Manifest::is_for(const Selection& selection) const {
  return canvas_origin == selection.source->origin() && course_id == selection.course_id &&
         assignment_id == selection.assignment.id;
}

std::string write_manifest(const Selection& selection, const Route& route, const FileSet& files) {
  Manifest manifest{.canvas_origin = selection.source->origin(),
                    .course_id = selection.course_id,
                    .assignment_id = selection.assignment.id,
                    .title = selection.assignment.name,
                    .route = route};
  for (const auto& [path, file] : files.files())
    manifest.files.push_back({path, sha256_hex(file.bytes)});
  return pretty_json(to_json(manifest));
}

std::optional<Manifest> read_manifest(const fs::path& folder) {
  const fs::path file = folder / manifest_name;
  if (!fs::exists(file)) return std::nullopt;
  try {
    return from_json<Manifest>(
        parse_json(read_text_file(file, limits::reply_bytes)).value_or(nullptr));
  } catch (const Error& error) {
    throw Error{Code::invalid_input,
                {file.string() + " is damaged: " + error.what(),
                 "Restore it from git or a backup, or choose another folder."}};
  }
}

}  // namespace homeroom::workflow
