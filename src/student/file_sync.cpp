#include "student/file_sync.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "core/clients.hpp"
#include "services/github/commits.hpp"
#include "workspaces/description.hpp"

namespace homeroom::student {
namespace {

using workspaces::Manifest;
using workspaces::manifest_name;

constexpr char brief_name[] = "ASSIGNMENT.md";
constexpr char not_a_plain_file[] = "\xff";

class Folder final : public FilePlace {
 public:
  explicit Folder(fs::path folder) : folder_{std::move(folder)} {}

  std::optional<std::string> read(const std::string& path) override {
    const fs::path file = folder_ / path;
    const auto status = fs::symlink_status(file);
    if (!is_inside(file, folder_) ||
        (fs::exists(file.parent_path()) && !fs::is_directory(file.parent_path())))
      return not_a_plain_file;
    if (!fs::exists(status)) return std::nullopt;
    return fs::is_regular_file(status) && fs::file_size(file) <= limits::workspace_bytes
               ? read_file(file, limits::workspace_bytes)
               : not_a_plain_file;
  }

  // The manifest goes last, so that an update which is cut off is made again.
  std::vector<std::string> write(const std::map<std::string, File>& files,
                                 const std::string& /*summary*/) override {
    for (const bool is_manifest : {false, true}) {
      for (const auto& [path, file] : files) {
        if ((path == manifest_name) == is_manifest)
          replace_file(folder_ / path, file.bytes, access_of(file));
      }
    }
    return {};
  }

 private:
  fs::path folder_;
};

class Repository final : public FilePlace {
 public:
  Repository(github::Api api, github::Repository repository)
      : api_{std::move(api)},
        repository_{std::move(repository)},
        head_{github::read_head(api_, repository_)} {}

  std::optional<std::string> read(const std::string& path) override {
    const auto found = head_.paths.find(path);
    if (found == head_.paths.end()) return std::nullopt;
    const auto next = head_.paths.lower_bound(path + '/');
    if (next != head_.paths.end() && next->first.starts_with(path + '/')) return not_a_plain_file;
    return github::read_blob(api_, repository_, found->second);
  }

  std::vector<std::string> write(const std::map<std::string, File>& files,
                                 const std::string& summary) override {
    const auto workflows =
        github::commit_files(api_, repository_, head_, files, github::Workflows::include,
                             "Update from Canvas\n\n" + summary);
    std::vector<std::string> refused;
    for (const auto& [path, file] : files) {
      if (workflows == github::Workflows::leave_out && github::is_workflow_path(path))
        refused.push_back(path);
    }
    return refused;
  }

  void describe(const std::string& old_title, const workspaces::Content& content) override {
    static const Pattern ours{
        R"((?s)^(.*?)(?:, due \w{3} \d+ \w{3} \d{4}.{0,24})? (\[homeroom \w+\])$)"};
    const auto parts = ours.find(repository_.description);
    if (!parts || (*parts)[1] != workspaces::description_of(old_title, "")) return;
    const std::string wanted =
        fmt::format("{} {}", workspaces::description_of(content.title, content.due), (*parts)[2]);
    // A token that may only push is refused here, and the files matter more.
    if (wanted != repository_.description)
      api_.call("PATCH", "/repos/" + percent_encode(repository_.full_name(), "/"),
                {{"description", wanted}});
  }

 private:
  github::Api api_;
  github::Repository repository_;
  github::Head head_;
};

std::string name_beside(const std::string& path) {
  const std::string_view stem = without_extension(path);
  return fmt::format("{}.new{}", stem, path.substr(stem.size()));
}

class Planner {
 public:
  Planner(FilePlace& place, const Manifest& before)
      : place_{place}, before_{before}, after_{before} {}

  void consider(const std::string& path, const File& file) {
    if (before_.digest_of(path) == sha256_hex(file.bytes)) return;
    const bool is_new = before_.digest_of(path).empty();
    const auto present = place_.read(path);
    note(path, file);
    if (present == file.bytes) return;
    if (present ? before_.is_untouched(path, *present) : is_new) return write(path, file);
    update.kept.push_back(path);
    if (!present)
      return update.changes.push_back(fmt::format("{} changed, but you have deleted it.", path));
    const std::string beside = name_beside(path);
    const auto earlier = place_.read(beside);
    const bool is_free =
        !earlier || earlier == file.bytes || before_.is_untouched(beside, *earlier);
    update.changes.push_back(
        is_free ? fmt::format("Your {} is kept, and Canvas's is beside it as {}.", path, beside)
                : fmt::format("Your {} and {} are both kept; see Canvas for the new version.", path,
                              beside));
    if (!is_free) return;
    note(beside, file);
    write(beside, file);
  }

  void finish(const workspaces::Content& content) {
    after_.edition = content.edition;
    after_.title = content.title;
    const std::string text = pretty_json(to_json(after_));
    if (text != pretty_json(to_json(before_))) update.files[manifest_name] = {text};
  }

  FileUpdate update;

 private:
  void note(const std::string& path, const File& file) {
    std::erase_if(after_.files, [&](const auto& each) { return each.path == path; });
    after_.files.push_back({path, sha256_hex(file.bytes)});
  }

  void write(const std::string& path, const File& file) {
    update.files[path] = file;
    update.written.push_back(path);
  }

  FilePlace& place_;
  const Manifest& before_;
  Manifest after_;
};

}  // namespace

std::unique_ptr<FilePlace> folder_place(const fs::path& folder) {
  return std::make_unique<Folder>(folder);
}

std::unique_ptr<FilePlace> repository_place(Context& context, const std::string& full_name) {
  github::Api api = github_api(context);
  const auto repository = github::find_repository(api, full_name);
  return repository ? std::make_unique<Repository>(api, *repository) : nullptr;
}

FileUpdate plan_update(FilePlace& place, const Manifest& before, const workspaces::Content& content,
                       std::string_view zone) {
  Planner planner{place, before};
  Messages& changes = planner.update.changes;
  if (before.edition) changes = workspaces::changes_between(*before.edition, content.edition, zone);
  // A newer Homeroom's templates are no reason to touch a workspace.
  const bool is_new_edition = !changes.empty();
  for (const auto& [path, file] : content.files.files()) {
    const bool is_linked = std::ranges::count(content.linked_files, path) > 0;
    if (is_linked && before.digest_of(path) != sha256_hex(file.bytes))
      changes.push_back(
          fmt::format("{} {}.", path, before.digest_of(path).empty() ? "was added" : "changed"));
    if (is_linked || (is_new_edition &&
                      !one_of(path, {manifest_name, brief_name, "COURSE_CONTEXT.md", "draft.md"})))
      planner.consider(path, file);
  }
  if (!changes.empty() || !before.edition)
    planner.consider(brief_name, content.files.files().at(brief_name));
  planner.finish(content);
  return std::move(planner.update);
}

}  // namespace homeroom::student
