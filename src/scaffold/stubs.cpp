#include "scaffold/stubs.hpp"

#include "base/text.hpp"
#include "scaffold/named_functions.hpp"
#include "scaffold/signatures.hpp"

namespace homeroom::scaffold {
namespace {

constexpr std::size_t line_bytes = 86;

std::string header_text(std::string_view text, const Language& language) {
  std::string line = one_line(text);
  if (language.name == "r") return line;
  if (language.name == "python") return replace_all(replace_all(line, "\\", "\\\\"), "\"", "\\\"");
  // Even in a comment, a backslash joins lines in C and starts an escape in Java.
  return replace_all(replace_all(line, "\\", "＼"), "?\?/", "?\? /");
}

json::array wrapped(const std::string& text) {
  json::array rows;
  for (const auto& word : split(text, " ")) {
    if (rows.empty() || rows.back().as_string().size() + word.size() >= line_bytes) {
      rows.emplace_back(word);
    } else {
      rows.back().as_string().append(" ").append(word);
    }
  }
  return rows;
}

std::set<std::string> supplied_names(const Language& language, const Imports& imports,
                                     const FileSet& files) {
  std::set<std::string> supplied;
  const Pattern definition{language.definition};
  for (const auto& [path, file] : files.files()) {
    if (!language.is_source(path)) continue;
    for (const auto& match : definition.find_all(file.bytes)) supplied.emplace(match[1]);
  }
  for (const Import& import : imports.statements) {
    // A brief may show how its tests will import the very function that it asks for.
    if (import.uncertain) continue;
    for (const auto& name : split(import.statement, " ,")) supplied.insert(name);
  }
  return supplied;
}

}  // namespace

json::object stub_values(const std::vector<brief::TextBlock>& passages, const Language& language,
                         const Imports& imports, const FileSet& files) {
  std::set<std::string> done = supplied_names(language, imports, files);
  json::array stubs;
  json::array todos;
  for (const auto& [name, source] :
       language.is_typed ? named_signatures(passages, language) : std::vector<Signature>{}) {
    if (done.insert(name).second) stubs.push_back({{"name", name}, {"signature", source}});
  }
  for (const Function& function : named_functions(passages, language)) {
    if (done.contains(function.name)) continue;
    if (language.is_typed) {
      todos.emplace_back(function.name);
    } else {
      stubs.push_back({{"name", function.name}, {"parameters", function.parameters.source}});
    }
  }
  return {{"any_stubs", !stubs.empty()}, {"stubs", stubs}, {"todos", std::move(todos)}};
}

json::object import_values(const Imports& imports, const std::set<std::string>& own_modules) {
  json::array certain;
  json::array uncertain;
  for (const Import& import : imports.statements) {
    if (own_modules.contains(import.module)) continue;
    (import.uncertain ? uncertain : certain)
        .push_back({{"statement", import.statement}, {"module", import.module}});
  }
  return {{"any_imports", !certain.empty()},
          {"imports", certain},
          {"uncertain_imports", std::move(uncertain)}};
}

json::object header_values(const std::string& title, const std::string& summary,
                           const Language& language) {
  return {{"title", header_text(title, language)},
          {"summary", wrapped(header_text(summary, language))},
          {"any_summary", !summary.empty()}};
}

}  // namespace homeroom::scaffold
