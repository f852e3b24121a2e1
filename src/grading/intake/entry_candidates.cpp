#include "grading/intake/entry_candidates.hpp"

#include <functional>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::grading {
namespace {

class Chooser {
 public:
  Chooser(const Files& files, const Part& part) : files_{files}, part_{part} {}

  std::vector<std::string> best_of(std::vector<std::string> found,
                                   const std::string& wanted) const {
    const auto narrow = [&](const auto& test) {
      if (std::ranges::any_of(found, test)) std::erase_if(found, std::not_fn(test));
    };
    for (const std::string& path : found) {
      if (stem_of(path) != stem_of(wanted)) continue;
      if (auto work = work_beside_starter(path, found); !work.empty()) {
        found = std::move(work);
        break;
      }
    }
    narrow([&](auto& path) { return stem_of(path) == stem_of(wanted) && !is_placeholder(path); });
    narrow([](auto& path) { return !looks_like_test(path); });
    if (!part_.language->build.empty()) {
      narrow([&](auto& path) { return has_main(path) != part_.driver().has_value(); });
    } else if (!part_.has(Test::Kind::call)) {
      narrow([&, all = found](auto& path) { return !is_used_by_another(path, all); });
    }
    std::ranges::sort(found, {}, [&](auto& path) {
      return std::tuple{is_placeholder(path), path != wanted, std::ranges::count(path, '/'),
                        !has_main(path), path};
    });
    return found;
  }

 private:
  // Students hand in the whole starter, and their work under another name beside it.
  std::vector<std::string> work_beside_starter(const std::string& starter,
                                               const std::vector<std::string>& sources) const {
    std::vector<std::string> work;
    if (!part_.is_untouched_starter(starter, files_.at(starter))) return work;
    for (const std::string& path : sources) {
      if (part_.is_untouched_starter(path, files_.at(path)) || looks_like_test(path)) continue;
      // Then the starter may be meant to stay as it is, and to use the work.
      if (is_used_by_another(path, sources)) return {};
      if (part_.language->build.empty() || has_main(path) == has_main(starter))
        work.push_back(path);
    }
    std::erase_if(work, [&](const std::string& path) {
      return file_name_of(path) != file_name_of(starter) && part_.starter.contains(path);
    });
    return work;
  }

  bool has_main(const std::string& path) const {
    return part_.language->has_main(files_.at(path).bytes);
  }

  // What an editor puts in each new project, and students leave beside their work.
  bool is_placeholder(const std::string& path) const {
    static const Pattern main{R"(\bmain\s*\()"};
    static const Pattern idle_main{
        R"(\bmain\s*\([^()]*\)[\w\s]*\{(\s|//.*\n)*([^;{}]*"Hello,? (?i:world)[^;]*;\s*)?(return 0;\s*)?\}|"Hello and welcome!")"};
    const auto wants_hello = [](const Test& test) {
      return test.output && ascii_lower(*test.output).contains("hello");
    };
    const std::string& code = files_.at(path).bytes;
    return !part_.language->build.empty() && !part_.driver() && idle_main.found_in(code) &&
           main.find_all(code, 2).size() == 1 && std::ranges::none_of(part_.tests, wants_hello);
  }

  bool is_used_by_another(const std::string& path, const std::vector<std::string>& sources) const {
    static const Pattern word{R"(\w+)"};
    const std::string name{without_extension(file_name_of(path))};
    if (!word.matches(name) || sources.size() > 50) return false;
    const Pattern use{"(?m)^.*\\b(import|from|require|source)\\b.*\\b" + name + "\\b"};
    return std::ranges::any_of(sources, [&](auto& other) {
      return other != path && use.found_in(files_.at(other).bytes);
    });
  }

  const Files& files_;
  const Part& part_;
};

}  // namespace

std::string stem_of(std::string_view path) {
  return ascii_lower(without_extension(file_name_of(path)));
}

std::vector<std::string> entry_candidates(std::vector<std::string> sources,
                                          const std::string& wanted, const Files& files,
                                          const Part& part) {
  return Chooser{files, part}.best_of(std::move(sources), wanted);
}

}  // namespace homeroom::grading
