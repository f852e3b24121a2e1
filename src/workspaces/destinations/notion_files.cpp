#include "workspaces/destinations/notion_files.hpp"

#include <fmt/core.h>

#include <set>

#include "base/archive.hpp"
#include "base/assets.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace homeroom::workspaces {
namespace {

struct NotionFile {
  std::string path;
  std::string name;
  std::string content_type;
  std::string bytes;
  std::string id;
};

// Notion takes a fixed list of types. Any other file, such as source code, goes in a zip.
NotionFile in_accepted_form(const std::string& path, const File& file) {
  const std::string name{file_name_of(path)};
  for (const auto line : lines(asset("notion/upload_types.txt"))) {
    const auto words = split(line, " ");
    if (words.at(0) == extension_of(name) && !file.bytes.empty())
      return {path, name, words.at(1), file.bytes, ""};
  }
  FileSet alone;
  alone.add(name, file);
  return {path, name + ".zip", "application/zip", write_zip(alone), ""};
}

}  // namespace

NotionFiles upload_files(notion::Client& client, const Content& content) {
  NotionFiles result;
  if (content.files.files().empty()) return result;
  const std::size_t most_bytes = client.most_upload_bytes();
  std::vector<NotionFile> uploads;
  for (const auto& [path, file] : content.files.files()) {
    NotionFile upload = in_accepted_form(path, file);
    if (upload.bytes.size() <= most_bytes) {
      uploads.push_back(std::move(upload));
    } else {
      result.warnings.push_back(
          compose("{} was left out: Notion takes files of up to {} here. Get it from Canvas. Or "
                  "use {--to DIR}.",
                  file_name_of(path), megabytes(most_bytes)));
    }
  }
  parallel_for(uploads.size(), [&](std::size_t index) {
    NotionFile& upload = uploads[index];
    upload.id = client.upload(upload.name, upload.content_type, upload.bytes);
  });

  std::set<std::string> shown;
  brief::Blocks page = content.page;
  brief::for_each_span(page, [&](const brief::Span& span) { shown.insert(span.picture.file); });
  for (const NotionFile& upload : uploads) {
    result.names.push_back(upload.name);
    result.ids[upload.path] = upload.id;
    if (shown.contains(upload.path) && upload.content_type.starts_with("image/")) {
      result.pictures[upload.path] = upload.id;
      continue;
    }
    if (result.blocks.empty()) result.blocks = brief::to_notion({brief::heading(2, "Files")}, {});
    result.blocks.push_back(brief::uploaded_block("file", upload.id, {brief::plain(upload.name)}));
  }
  return result;
}

}  // namespace homeroom::workspaces
