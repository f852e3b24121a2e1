#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "grading/intake/folders.hpp"
#include "grading/intake/source_text.hpp"
#include "grading/intake/submission.hpp"

namespace homeroom::grading {
namespace {

class Arranger {
 public:
  Arranger(Submission& submission, const Part& part)
      : submission_{submission}, files_{submission.files}, part_{part} {
    static const Pattern word{R"([\w.+-]*\w/?)"};
    for (const auto name : word.occurrences(part.mentions, -1)) mentioned_.emplace(name);
  }

  void arrange() {
    remove_wrappers();
    const bool is_own_folder = take_part_folder();
    restore_canvas_names();
    decode_sources();
    if (part_.language == nullptr) return name_lone_file_for_script();
    extract_code();
    // Among several parts, a lone file may well be the answer to another.
    find_entry(part_.name.empty() || is_own_folder);
  }

 private:
  void rename(const std::string& from, const std::string& to) {
    submission_.notes.push_back(fmt::format("{} was graded as {}.", from, to));
    auto file = files_.extract(from);
    files_[to] = std::move(file.mapped());
  }

  void remove_wrappers() {
    for (std::string top; !(top = top_folder(files_)).empty();) {
      const bool is_expected =
          part_.entry.starts_with(top) ||
          (mentioned_.contains(top) && !one_of(top, {"submission/", "autograder/"}));
      if (is_expected || ascii_lower(top) == ascii_lower(part_.name) + '/') return;
      lift(files_, top);
    }
  }

  bool take_part_folder() {
    const std::string wanted = ascii_lower(part_.name) + '/';
    const auto inside = std::ranges::find_if(
        files_, [&](auto& each) { return ascii_lower(each.first).starts_with(wanted); });
    if (inside == files_.end()) return false;
    const std::string folder = inside->first.substr(0, wanted.size());
    std::erase_if(files_, [&](const auto& each) { return !each.first.starts_with(folder); });
    lift(files_, folder);
    return true;
  }

  // Canvas adds -1, -2… to a name that was uploaded before, and browsers add " (1)".
  void restore_canvas_names() {
    static const Pattern suffix{R"((-\d{1,2}| ?\(\d{1,2}\))+\.)"};
    std::map<std::string, std::vector<std::string>> by_original;
    for (const auto& [path, file] : files_) {
      const auto found = suffix.occurrences(path, 10);
      if (found.empty() || path.contains('/') || mentioned_.contains(path)) continue;
      const auto without = [&](std::size_t from, std::string_view match) {
        return path.substr(0, from) + path.substr(end_in(path, match) - 1);
      };
      // In part-1-2.py only the last number may be Canvas's.
      const auto last_number = start_in(path, found.back()) + found.back().find_last_of("-(");
      std::string original = without(last_number, found.back());
      if (!mentioned_.contains(original))
        original = without(start_in(path, found.back()), found.back());
      if (submission_.is_from_canvas || mentioned_.contains(original))
        by_original[original].push_back(path);
    }
    for (const auto& [original, paths] : by_original) {
      if (paths.size() == 1 && !files_.contains(original)) {
        rename(paths.front(), original);
      } else if (mentioned_.contains(original)) {
        submission_.flags.push_back(
            fmt::format("More than one file could be {}: see {}.", original, join(paths, ", ")));
        if (!files_.contains(original)) rename(paths.back(), original);
      }
    }
  }

  void decode_sources() {
    for (auto& [path, file] : files_) {
      const auto language = std::ranges::find_if(
          languages(), [&](auto& each) { return each.is_source_or_header(path); });
      if (language == languages().end()) continue;
      if (const auto encoding = decode_source(file.bytes, *language)) {
        submission_.notes.push_back(
            fmt::format("{} is not UTF-8, and was read as {}.", path, *encoding));
      }
    }
  }

  std::vector<std::string> own_sources() const {
    std::vector<std::string> paths;
    for (const auto& [path, file] : files_) {
      if (part_.language->is_source(path) && (path == part_.entry || !part_.files.contains(path)))
        paths.push_back(path);
    }
    return paths;
  }

  void extract_code() {
    if (files_.contains(part_.entry) || !one_of(part_.language->name, {"python", "r"})) return;
    Files extracted;
    for (const auto& [path, file] : files_) {
      const std::string extension = extension_of(path);
      const auto code = extension == "ipynb" ? notebook_code(file.bytes)
                        : part_.language->name == "r" && one_of(extension, {"rmd", "qmd"})
                            ? std::optional{r_markdown_code(file.bytes)}
                            : std::nullopt;
      const std::string name =
          fmt::format("{}{}", without_extension(path),
                      part_.language->entry.substr(part_.language->entry.find('.')));
      if (!code || files_.contains(name)) continue;
      extracted[name] = {*code};
      submission_.notes.push_back(fmt::format("The code in {} was graded.", path));
    }
    files_.merge(extracted);
  }

  // A script that names one file of this kind is given a lone file under that name.
  void name_lone_file_for_script() {
    if (files_.size() != 1 || mentioned_.contains(files_.begin()->first)) return;
    const std::string own = files_.begin()->first;
    static const Pattern copied{R"(submission/([\w.+-]+\.\w+))"};
    std::set<std::string> wanted;
    for (const auto& match : copied.find_all(part_.mentions)) wanted.emplace(match[1]);
    if (!part_.has(Test::Kind::autograder)) wanted = mentioned_;
    std::erase_if(wanted, [&](const std::string& name) {
      return extension_of(name) != extension_of(own) ||
             (!part_.has(Test::Kind::autograder) && part_.files.contains(name));
    });
    if (wanted.size() == 1) rename(own, *wanted.begin());
  }

  // The sources that could be where the program starts, best first.
  std::vector<std::string> candidates(const std::string& wanted, bool may_guess) const {
    const auto sources = own_sources();
    const auto those = [&](auto test) {
      std::vector<std::string> paths;
      std::ranges::copy_if(sources, std::back_inserter(paths), test);
      std::ranges::sort(paths, {}, [&](auto& path) {
        return std::tuple{path != wanted, std::ranges::count(path, '/'), path};
      });
      return paths;
    };
    const auto stem = [](std::string_view path) {
      return ascii_lower(without_extension(file_name_of(path)));
    };
    auto found = those([&](auto& path) { return stem(path) == stem(wanted); });
    if (found.empty() && !part_.name.empty())
      found = those([&](auto& path) { return stem(path) == ascii_lower(part_.name); });
    if (!found.empty() || !may_guess) return found;
    if (sources.size() > 1)
      found =
          those([&](auto& path) { return part_.language->main.found_in(files_.at(path).bytes); });
    return found.empty() ? sources : found;
  }

  void find_entry(bool may_guess) {
    const std::string wanted = part_.entry.empty() ? part_.language->entry : part_.entry;
    const auto found = candidates(wanted, may_guess);
    if (found.empty()) {
      const auto absence = fmt::format("No {} file was found{}.", part_.language->title,
                                       part_.name.empty() ? "" : " for " + part_.name);
      submission_.notes.push_back(absence);
      if (part_.name.empty()) submission_.flags.push_back(absence);
      return;
    }
    const bool needs_entry =
        !part_.entry.empty() || part_.has(Test::Kind::call) || part_.has(Test::Kind::program);
    const auto differs = [&](const std::string& path) {
      return files_.at(path).bytes != files_.at(found.front()).bytes;
    };
    if (needs_entry && std::ranges::any_of(found, differs)) {
      submission_.flags.push_back(
          fmt::format("More than one file could be {}: {}. The first was graded.", wanted,
                      shorten(join(found, ", "), 300)));
    }
    std::string entry = found.front();
    if (const std::string folder = entry.substr(0, entry.rfind('/') + 1);
        needs_entry && !folder.empty() && entry != wanted && !wanted.contains('/') &&
        !mentioned_.contains(folder)) {
      lift(files_, folder);
      entry.erase(0, folder.size());
    }
    const std::string name = part_.entry.empty() ? name_without_entry(entry) : part_.entry;
    if (name != entry) rename(entry, name);
    submission_.entry = name;
  }

  std::string name_without_entry(const std::string& entry) const {
    static const Pattern public_class{R"((?m)^\s*public\s+(?:final\s+|abstract\s+)*class\s+(\w+))"};
    if (const auto match = part_.language->name == "java"
                               ? public_class.find(files_.at(entry).bytes)
                               : std::nullopt) {
      return fmt::format("{}{}.java", entry.substr(0, entry.rfind('/') + 1), (*match)[1]);
    }
    // With no entry set, the staff's commands may still name the one file that they expect.
    std::vector<std::string> named;
    std::ranges::copy_if(mentioned_, std::back_inserter(named), [&](const std::string& name) {
      return part_.language->is_source(name) && !part_.files.contains(name) &&
             std::ranges::none_of(part_.tests,
                                  [&](const Test& test) { return test.files.contains(name); });
    });
    return named.size() == 1 && own_sources().size() == 1 ? named.front() : entry;
  }

  Submission& submission_;
  Files& files_;
  const Part& part_;
  std::set<std::string> mentioned_;
};

}  // namespace

Submission arrange(Submission submission, const Part& part) {
  Arranger{submission, part}.arrange();
  return submission;
}

}  // namespace homeroom::grading
