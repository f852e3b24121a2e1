#include "workspaces/name_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "scaffold/code_files.hpp"
#include "scaffold/named_files.hpp"
#include "scaffold/named_functions.hpp"
#include "scaffold/wanted_sources.hpp"
#include "similarity/sources.hpp"
#include "syntax/names.hpp"

namespace homeroom::workspaces {

std::vector<NameCheck> check_names(const brief::Blocks& brief, const Language& language,
                                   const Files& files) {
  std::set<std::string> names;
  for (const auto& [path, file] : files) names.insert(std::string{file_name_of(path)});
  std::set<std::string> functions;
  std::vector<std::string> notes;
  bool has_source = false;
  for (const auto& source : similarity::sources_in(files, notes)) {
    if (source.language != language.name) continue;
    has_source = true;
    for (const syntax::Name& name : syntax::names_in(source.text, source.language)) {
      if (name.role == syntax::Name::Role::function) functions.insert(name.text);
    }
  }
  std::vector<NameCheck> checks{{"language", fmt::format("source code in {}", language.title),
                                 has_source, std::ranges::none_of(files, [](const auto& each) {
                                   return scaffold::is_code(each.first);
                                 })}};
  const auto passages = brief::text_blocks(brief);
  // Other files that a brief names are mostly what the program will write, or examples.
  for (const std::string& path : scaffold::named_files(passages)) {
    if (language.is_source(path))
      checks.push_back({"file", path, names.contains(std::string{file_name_of(path)}),
                        scaffold::asks_for_file(passages, path)});
  }
  for (const scaffold::Function& function : scaffold::named_functions(passages, language))
    checks.push_back(
        {"function", function.name, functions.contains(function.name), function.is_asked_for});
  return checks;
}

}  // namespace homeroom::workspaces
