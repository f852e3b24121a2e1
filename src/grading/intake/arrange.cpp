#include <fmt/core.h>

#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "grading/intake/canvas_names.hpp"
#include "grading/intake/entry_candidates.hpp"
#include "grading/intake/folders.hpp"
#include "grading/intake/old_places.hpp"
#include "grading/intake/submission.hpp"
#include "grading/intake/tidy.hpp"
#include "languages/source_text.hpp"

namespace homeroom::grading {
namespace {

// ex1.c, lab1_ex1.c and ex1/main.c are all for the part ex1, and ex10.c is not.
bool is_for_part(const std::string& path, const std::string& name, const std::string& entry) {
  const auto words = [](std::string_view text) {
    return ' ' + join(split(ascii_lower(text), " _-./"), " ") + ' ';
  };
  return words(path).contains(words(name)) || (!entry.empty() && stem_of(path) == stem_of(entry));
}

class Arranger {
 public:
  Arranger(Submission& submission, const Part& part)
      : submission_{submission}, files_{submission.files}, part_{part} {
    static const Pattern word{R"([\w.+-]*\w/?)"};
    for (const auto name : word.occurrences(part.mentions, -1)) mentioned_.emplace(name);
  }

  void arrange() {
    remove_wrappers();
    const bool is_own_folder = !part_.name.empty() && take_part_folder();
    restore_canvas_names();
    tidy(submission_, part_);
    if (uses_project_layout()) place_loose_sources();
    if (part_.has(Test::Kind::cell)) return;
    if (part_.language == nullptr) return name_lone_file_for_script();
    extract_code();
    if (!part_.name.empty() && !is_own_folder && !take_part_files()) return;
    find_entry();
    find_notebooks();
    submission_.links = links_to_old_places(files_, lifted_, part_);
  }

 private:
  void rename(const std::string& from, const std::string& to) {
    submission_.notes.push_back(fmt::format("{} was graded as {}.", from, to));
    auto file = files_.extract(from);
    files_[to] = std::move(file.mapped());
  }

  void lift_folder(const std::string& folder) {
    lifted_ = {folder};
    for (const auto& [path, file] : files_) {
      if (path.starts_with(folder)) lifted_.paths.push_back(path.substr(folder.size()));
    }
    lift(files_, folder);
  }

  void remove_wrappers() {
    for (std::string top; !(top = top_folder(files_)).empty();) {
      const bool is_expected =
          part_.entry.starts_with(top) || (top == "src/" && uses_project_layout()) ||
          (mentioned_.contains(top) && !one_of(top, {"submission/", "autograder/"}));
      if (is_expected || ascii_lower(top) == ascii_lower(part_.name) + '/') return;
      lift_folder(top);
    }
  }

  bool take_part_folder() {
    const std::string wanted = '/' + ascii_lower(part_.name) + '/';
    const auto inside = std::ranges::find_if(
        files_, [&](auto& each) { return ('/' + ascii_lower(each.first)).contains(wanted); });
    if (inside == files_.end()) return false;
    const std::string folder = inside->first.substr(
        0, ('/' + ascii_lower(inside->first)).find(wanted) + wanted.size() - 1);
    std::erase_if(files_, [&](const auto& each) { return !each.first.starts_with(folder); });
    lift_folder(folder);
    return true;
  }

  // When all the parts lie together, leaves this part's files and the helpers that no part claims.
  bool take_part_files() {
    const auto is_own = [&](const std::string& path) {
      return is_for_part(path, part_.name, part_.entry);
    };
    const auto is_others = [&](const std::string& path) {
      return std::ranges::any_of(part_.siblings, [&](auto& other) {
        return is_for_part(path, other.first, other.second == part_.entry ? "" : other.second);
      });
    };
    const auto of_others = std::erase_if(files_, [&](const auto& each) {
      return is_others(each.first) && !is_for_part(each.first, part_.name, "");
    });
    const auto sources = own_sources();
    std::ranges::copy_if(sources, std::back_inserter(claimed_), is_own);
    if (!claimed_.empty()) return true;
    submission_.notes.push_back(
        fmt::format("No {} file was found for {}.", part_.language->title, part_.name));
    if (of_others == 0 || !sources.empty() ||
        std::ranges::any_of(files_, [&](const auto& each) { return is_own(each.first); }))
      submission_.flags.push_back({FlagCode::no_source, submission_.notes.back()});
    return false;
  }

  bool is_named_by_another(const std::string& name) const {
    return std::ranges::any_of(files_, [&](const auto& each) {
      return each.first != name && each.second.bytes.size() <= limits::reviewed_bytes &&
             each.second.bytes.contains(name);
    });
  }

  void restore_canvas_names() {
    std::map<std::string, std::vector<std::string>> by_original;
    for (const auto& [path, file] : files_) {
      if (path.contains('/') || mentioned_.contains(path)) continue;
      const std::vector<std::string> names = names_before_renaming(path);
      const auto wanted =
          std::ranges::find_if(names, [&](auto& name) { return mentioned_.contains(name); });
      if (wanted != names.end()) {
        by_original[*wanted].push_back(path);
      } else if (!names.empty() && !is_named_by_another(path)) {
        const auto used =
            std::ranges::find_if(names, [&](auto& name) { return is_named_by_another(name); });
        if (used != names.end() || submission_.is_from_canvas)
          by_original[used != names.end() ? *used : names.back()].push_back(path);
      }
    }
    for (const auto& [original, paths] : by_original) {
      if (paths.size() == 1 && !files_.contains(original)) {
        rename(paths.front(), original);
      } else if (mentioned_.contains(original)) {
        submission_.flags.push_back(
            {FlagCode::ambiguous_entry,
             fmt::format("More than one file could be {}: see {}.", original, join(paths, ", ")),
             original});
        if (!files_.contains(original)) rename(paths.back(), original);
      }
    }
  }

  std::vector<std::string> own_sources() const {
    std::vector<std::string> paths;
    for (const auto& [path, file] : files_) {
      if (part_.language->is_source(path) && !part_.files.contains(path)) paths.push_back(path);
    }
    return paths;
  }

  bool is_untouched_starter(const std::string& path) const {
    return files_.contains(path) && part_.is_untouched_starter(path, files_.at(path));
  }

  void extract_code() {
    const auto is_taken = [&](const std::string& path) {
      return files_.contains(path) && !is_untouched_starter(path);
    };
    if (!one_of(part_.language->name, {"python", "r"})) return;
    const bool has_entry = is_taken(part_.entry);
    Files extracted;
    for (const auto& [path, file] : files_) {
      const bool is_script = part_.language->is_source(path);
      const std::string name =
          fmt::format("{}.{}", without_extension(path), part_.language->extension());
      if (!is_script && (has_entry || is_taken(name) ||
                         (files_.contains(part_.entry) && is_untouched_starter(path))))
        continue;
      auto cells = code_cells(path, file.bytes, part_.language->name);
      if (!cells || (is_r_markdown(path) && cells->empty() && part_.language->name != "r"))
        continue;
      const std::string code = is_script ? file.bytes : code_of(*cells);
      cells_by_code_[code] = std::move(*cells);
      if (is_script) continue;
      extracted[name] = {code};
      submission_.notes.push_back(fmt::format("The code in {} was graded.", path));
    }
    for (auto& [path, file] : extracted) files_[path] = std::move(file);
  }

  // By their code, since their files may have been moved and renamed.
  void find_notebooks() {
    for (const std::string& path :
         cells_by_code_.empty() ? std::vector<std::string>{} : own_sources()) {
      if (const auto found = cells_by_code_.find(files_.at(path).bytes);
          found != cells_by_code_.end() && !found->second.empty())
        submission_.notebooks[path] = found->second;
    }
  }

  bool uses_project_layout() const {
    static const Pattern tool{R"(\b(mvnw?|gradlew?|cargo)\b)"};
    return std::ranges::any_of(part_.tests,
                               [](const Test& test) { return tool.found_in(test.command); });
  }

  // Canvas takes files without their folders, and these tools look in one place alone.
  void place_loose_sources() {
    std::map<std::string, std::string> places;
    for (const auto& [path, file] : files_) {
      if (path.starts_with("src/")) return;
      if (path.contains('/') || path == "build.rs") continue;
      if (path.ends_with(".rs")) places[path] = "src/" + path;
      if (path.ends_with(".java"))
        places[path] = (looks_like_test(path) ? "src/test/java/" : "src/main/java/") + path;
    }
    for (auto& [path, place] : places) {
      for (const Files& given : {part_.starter, part_.solution.value_or(Files{})}) {
        for (const auto& [own, file] : given) {
          if (file_name_of(own) == path) place = own;
        }
      }
      if (place != path) rename(path, place);
    }
  }

  // A script that names one file of this kind is given a lone file under that name.
  void name_lone_file_for_script() {
    if (part_.tests.empty() || files_.size() != 1 || mentioned_.contains(files_.begin()->first))
      return;
    const std::string own = files_.begin()->first;
    static const Pattern copied{R"(submission/([\w.+-]+\.\w+))"};
    std::set<std::string> wanted;
    for (const auto& match : copied.find_all(part_.mentions)) wanted.emplace(match[1]);
    if (!part_.has(Test::Kind::autograder)) wanted = mentioned_;
    std::erase_if(wanted, [&](const std::string& name) {
      return extension_of(name) != extension_of(own) ||
             (!part_.has(Test::Kind::autograder) && part_.files.contains(name)) ||
             std::ranges::any_of(part_.tests.front().files, [&](const auto& each) {
               return file_name_of(each.first) == name;
             });
    });
    if (wanted.size() == 1) rename(own, *wanted.begin());
  }

  void find_entry() {
    const std::string named = part_.files.contains(part_.entry) ? "" : part_.entry;
    const std::string wanted = named.empty() ? part_.language->entry : named;
    const auto found =
        entry_candidates(claimed_.empty() ? own_sources() : claimed_, wanted, files_, part_);
    if (found.empty()) {
      submission_.notes.push_back(
          fmt::format("No {} file of the student's own was found.", part_.language->title));
      return submission_.flags.push_back({FlagCode::no_source, submission_.notes.back()});
    }
    const bool starts_from_one =
        part_.language->has_grammar ||
        (part_.build.value_or("") + part_.run.value_or("")).contains("{entry}");
    const bool needs_entry = !named.empty() || part_.has(Test::Kind::call) ||
                             (part_.has(Test::Kind::program) && !part_.driver() && starts_from_one);
    const auto differs = [&](const std::string& path) {
      return files_.at(path).bytes != files_.at(found.front()).bytes;
    };
    if (needs_entry && std::ranges::any_of(found, differs)) {
      submission_.flags.push_back(
          {FlagCode::ambiguous_entry,
           fmt::format("More than one file could be {}: {}. The first was graded.", wanted,
                       shorten(join(found, ", "), 300)),
           wanted});
    }

    // Our own build takes the files where and as they are, which keeps their includes working.
    const bool stays = !part_.language->build.empty() && !part_.build && !part_.run &&
                       !part_.has(Test::Kind::suite) && part_.files.empty();
    std::string entry = found.front();
    const std::string folder = entry.substr(0, entry.rfind('/') + 1);
    if (needs_entry && !stays && !folder.empty() && entry != wanted && !wanted.contains('/') &&
        !mentioned_.contains(folder)) {
      lift_folder(folder);
      entry.erase(0, folder.size());
    }
    submission_.entry = stays           ? name_of_class(entry).value_or(entry)
                        : named.empty() ? name_without_entry(entry)
                                        : named;
    if (submission_.entry != entry) rename(entry, submission_.entry);
    for (const auto& path : own_sources()) {
      if (path != submission_.entry && looks_like_test(path) && !mentioned_.contains(path))
        submission_.own_tests.push_back(path);
    }
    for (const auto& [path, file] : files_) {
      if (part_.language->test_settings && part_.language->test_settings->found_in(path) &&
          !part_.files.contains(path) && path != submission_.entry)
        submission_.own_tests.push_back(path);
    }
  }

  // Java insists that a file be named for its public class.
  std::optional<std::string> name_of_class(const std::string& entry) const {
    static const Pattern public_class{R"((?m)^\s*public\s+(?:final\s+|abstract\s+)*class\s+(\w+))"};
    if (part_.language->name != "java") return std::nullopt;
    const std::string code = without_comments_or_strings(files_.at(entry).bytes);
    const auto match = public_class.find(code);
    if (!match) return std::nullopt;
    return fmt::format("{}{}.java", entry.substr(0, entry.rfind('/') + 1), (*match)[1]);
  }

  std::string name_without_entry(const std::string& entry) const {
    if (const auto name = name_of_class(entry)) return *name;
    // With no entry set, the staff's commands may still name the one file that they expect.
    std::vector<std::string> named;
    std::ranges::copy_if(mentioned_, std::back_inserter(named), [&](const std::string& name) {
      return part_.language->is_source(name) && !part_.files.contains(name) &&
             std::ranges::none_of(part_.tests,
                                  [&](const Test& test) { return test.files.contains(name); });
    });
    return named.size() == 1 && own_sources().size() == 1 &&
                   (file_name_of(entry) != named.front() || !uses_project_layout())
               ? named.front()
               : entry;
  }

  Submission& submission_;
  Files& files_;
  const Part& part_;
  std::set<std::string> mentioned_;
  Lifted lifted_;
  std::map<std::string, std::vector<NotebookCell>> cells_by_code_;
  std::vector<std::string> claimed_;  // by this part's name, among all the parts' files
};

}  // namespace

Submission arrange(Submission submission, const Part& part) {
  Arranger{submission, part}.arrange();
  return submission;
}

}  // namespace homeroom::grading
