// Brings a folder's or a repository's files up to date, leaving alone what the student has changed.
#pragma once
#include "workspaces/destinations/destination.hpp"

namespace homeroom::student {

class FilePlace {
 public:
  virtual ~FilePlace() = default;
  // Something that is not a plain file reads as one that the student has edited.
  virtual std::optional<std::string> read(const std::string& path) = 0;
  // Returns the paths that the place would not take.
  virtual std::vector<std::string> write(const std::map<std::string, File>& files,
                                         const std::string& summary) = 0;
  // Updates what the place says about itself, unless the student has reworded that.
  virtual void describe(const std::string& /*old_title*/, const workspaces::Content& /*content*/) {}
};
std::unique_ptr<FilePlace> folder_place(const std::filesystem::path& folder);
// Null if it is gone.
std::unique_ptr<FilePlace> repository_place(Context& context, const std::string& full_name);

struct Update {
  Messages changes;  // sentences
  std::vector<std::string> written;
  std::vector<std::string> kept;  // as the student has them
};
BOOST_DESCRIBE_STRUCT(Update, (), (changes, written, kept))

struct FileUpdate : Update {
  std::map<std::string, File> files;  // with the manifest; empty if nothing is to be written
};
// `before` says what we wrote last, which tells our files from the student's.
FileUpdate plan_update(FilePlace& place, const workspaces::Manifest& before,
                       const workspaces::Content& content, std::string_view zone);

}  // namespace homeroom::student
