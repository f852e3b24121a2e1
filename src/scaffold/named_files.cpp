#include "scaffold/named_files.hpp"

#include <set>

#include "base/file_set.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::scaffold {
namespace {

constexpr std::size_t most_files = 100;

bool is_common_extension(const std::string& extension) {
  return one_of(extension, {"py", "ipynb", "r", "rmd", "go", "rs", "sql", "ts", "html", "css",
                            "txt", "md", "json", "yml", "yaml", "csv"});
}

}  // namespace

std::vector<std::string> named_files(const std::vector<brief::TextBlock>& passages) {
  // A whole word, so that the end of an address or of an absolute path is not taken for a name.
  static const Pattern word{
      R"((?i)((?:must be named|file called|file named) +)?[("'“‘\[]*(`?)([^\s`"'“”‘’(),;\[\]]+\.[a-z][a-z0-9]{0,5})\b(\.\w|\()?)"};
  static const Pattern file_name{R"((\./)?([\w-][\w.-]{0,60}/){0,5}[\w-][\w.-]{0,70})"};
  static const Pattern elsewhere{
      R"((?i)^(www\.|[\w.-]+\.(com|org|edu|net|io|gov)/|path/to/|(your_?|file_?|last_?)name)|xxx|^([A-Z]\.)+R$)"};

  std::vector<std::string> files;
  std::set<std::string> seen;
  for (const auto& passage : passages) {
    if (passage.is_code) continue;
    for (const auto& match : word.find_all(passage.text)) {
      const std::string_view name = match[3];
      const std::string extension = extension_of(name);
      // In backticks, `math.pi` is a name with a dot too; only these extensions mean a file.
      const bool in_backticks =
          !match[2].empty() &&
          one_of(extension, {"c", "h", "cpp", "hpp", "java", "js", "ts", "cs", "html", "css", "sql",
                             "sh", "pdf", "png", "qmd", "toml", "xml", "tsv", "zip"});
      static const Pattern compiled{R"([A-Za-z][\w/-]+\.(c|cpp|java))"};
      const bool named = !match[1].empty() || in_backticks || compiled.matches(name) ||
                         is_common_extension(extension);
      if (!named || !match[4].empty() || !file_name.matches(name) || elsewhere.found_in(name))
        continue;
      const auto path = portable_path(name);
      if (path && files.size() < most_files && seen.insert(ascii_lower(*path)).second) {
        files.push_back(*path);
      }
    }
  }
  return files;
}

}  // namespace homeroom::scaffold
