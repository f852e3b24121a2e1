// Reads zip and tar archives, and writes zip ones.
#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/file_set.hpp"
#include "base/message.hpp"

struct archive;

namespace homeroom {

bool is_archive_name(std::string_view name);

class ArchiveReader {
 public:
  struct Entry {
    std::string path;  // as the archive spells it: not yet safe to write to
    std::size_t stated_size;
    bool executable;
    bool is_link;
  };

  explicit ArchiveReader(const std::filesystem::path& file);
  // The bytes must outlive the reader. The name is for messages.
  ArchiveReader(std::string name, std::string_view bytes);

  // Passes over folders.
  std::optional<Entry> next();
  // The current entry, or nothing if it is larger. An archive may state too small a size.
  std::optional<std::string> read(std::size_t most_bytes);

 private:
  [[noreturn]] void fail() const;

  Message name_;
  std::size_t stated_size_ = 0;
  std::shared_ptr<archive> archive_;
};

std::string write_zip(const FileSet& files);

}  // namespace homeroom
