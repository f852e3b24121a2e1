#include "scaffold/sources.hpp"

#include <fmt/core.h>

#include "base/template.hpp"
#include "base/text.hpp"
#include "scaffold/imports.hpp"
#include "scaffold/named_functions.hpp"

namespace homeroom::scaffold {
namespace {

constexpr std::size_t summary_characters = 200;
constexpr std::size_t line_bytes = 86;

bool is_source(std::string_view path, const Language& language) {
  return extension_of(path) == ascii_lower(language.extension);
}

bool is_test(std::string_view path) {
  static const Pattern test{R"((^|/)tests?/|(^|/)test[_-][^/]*$|_test\.\w+$|conftest\.py$)"};
  return test.found_in(path);
}

// One line that can sit in a Python docstring or an R comment.
std::string header_text(std::string_view text, const Language& language) {
  std::string line = one_line(text);
  if (language.name != "python") return line;
  return replace_all(replace_all(line, "\\", "\\\\"), "\"", "\\\"");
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

// Those that the course does not supply, and that would not hide a library or one another.
std::vector<std::string> sources_to_make(const std::vector<std::string>& named,
                                         const std::vector<brief::Passage>& passages,
                                         const Language& language, const FileSet& files) {
  const auto modules = known_modules(language);
  std::set<std::string> names{ascii_lower(fmt::format("test_main.{}", language.extension))};
  for (const auto& path : files.paths()) names.insert(ascii_lower(file_name_of(path)));
  std::vector<std::string> paths;
  for (const auto& path : named) {
    const std::string top{without_extension(path.substr(0, path.find('/')))};
    const bool is_package = path.ends_with("/__init__.py");
    const bool hides = (modules.contains(top) && (is_package || !path.contains('/'))) ||
                       (top == "main" && is_package) || path == "__init__.py";
    // An empty file in place of the course's tests would pass whatever the student wrote.
    const Pattern provided{"(?i)(provided|given|supplied|download)[^.]{0,40}" +
                           replace_all(path, ".", "\\.")};
    const bool is_course_test = is_test(path) && std::ranges::any_of(passages, [&](auto& each) {
                                  return provided.found_in(each.text);
                                });
    if (is_source(path, language) && !hides && !is_course_test &&
        (is_package || names.insert(ascii_lower(file_name_of(path))).second)) {
      paths.push_back(path);
    }
  }
  return paths;
}

json::array stubs_for(const std::vector<brief::Passage>& passages, const Language& language,
                      const Imports& imports, const FileSet& files) {
  std::set<std::string> supplied;
  const Pattern definition{language.definition};
  for (const auto& [path, file] : files.files()) {
    if (!is_source(path, language)) continue;
    for (const auto& match : definition.find_all(file.bytes)) supplied.emplace(match[1]);
  }
  for (const Import& import : imports.statements) {
    // A brief may show how its tests will import the very function that it asks for.
    if (import.uncertain) continue;
    for (const auto& name : split(import.statement, " ,")) supplied.insert(name);
  }
  json::array stubs;
  for (const Function& function : named_functions(passages, language)) {
    if (supplied.contains(function.name)) continue;
    stubs.push_back({{"name", function.name}, {"parameters", function.parameters.source}});
  }
  return stubs;
}

void add_imports(json::object& values, const Imports& imports,
                 const std::set<std::string>& own_modules) {
  json::array certain;
  json::array uncertain;
  for (const Import& import : imports.statements) {
    if (own_modules.contains(import.module)) continue;
    (import.uncertain ? uncertain : certain)
        .push_back({{"statement", import.statement}, {"module", import.module}});
  }
  values["any_imports"] = !certain.empty();
  values["imports"] = std::move(certain);
  values["uncertain_imports"] = std::move(uncertain);
}

void add_stub_files(const Order& order, const Language& language,
                    const std::vector<brief::Passage>& passages, std::vector<std::string> paths,
                    const Imports& imports, FileSet& files) {
  const std::string entry = fmt::format("main.{}", language.extension);
  const auto is_entry = [&](const std::string& path) {
    return ascii_lower(path) == ascii_lower(entry);
  };
  std::vector<std::string> candidates;
  std::ranges::copy_if(paths, std::back_inserter(candidates), [](const std::string& path) {
    return !is_test(path) && !path.ends_with("__init__.py");
  });
  const std::string home =
      candidates.size() == 1 && !is_entry(candidates[0]) ? candidates[0] : entry;
  std::erase_if(paths, is_entry);
  paths.insert(paths.begin(), entry);

  std::set<std::string> own_modules;
  for (const auto& path : paths) own_modules.emplace(without_extension(file_name_of(path)));
  const json::array stubs = stubs_for(passages, language, imports, files);
  const json::array summary =
      wrapped(header_text(brief::summary(order.brief, summary_characters), language));
  for (const auto& path : paths) {
    json::object values{{"title", header_text(order.title, language)},
                        {"summary", summary},
                        {"any_summary", !summary.empty()},
                        {"is_entry", path == entry}};
    if (path == home) values["stubs"] = stubs;
    if (!is_test(path) && !path.ends_with("__init__.py")) add_imports(values, imports, own_modules);
    files.add(path, {render_template(language.asset("source.mustache"), values)});
  }
}

}  // namespace

Sources add_sources(const Order& order, const Language& language,
                    const std::vector<brief::Passage>& passages,
                    const std::vector<std::string>& named_files, FileSet& files) {
  const std::string entry = fmt::format("main.{}", language.extension);
  const bool is_starter = order.has_starter_archive || files.taken(entry);
  const bool has_course_tests = std::ranges::any_of(files.paths(), [&](const std::string& path) {
    return is_source(path, language) && is_test(path);
  });
  const Imports imports = named_imports(passages, language);
  if (!is_starter) {
    add_stub_files(order, language, passages,
                   sources_to_make(named_files, passages, language, files), imports, files);
  }

  // The course's code may read input or fail on purpose, so its test only parses it.
  const std::string test_name =
      fmt::format("test_{}.{}", is_starter ? "starter" : "main", language.extension);
  const std::string test =
      files.add("tests/" + test_name, {render_template(language.asset(test_name), {})});

  Sources sources{.facts = {{"entry", files.files().contains(entry) ? entry : ""},
                            {"test", test},
                            {"has_course_tests", has_course_tests}}};
  if (language.name == "python") {
    sources.requirements = imports.requirements;
    sources.requirements.insert(sources.requirements.begin(), "pytest>=7.4.0");
  }
  return sources;
}

}  // namespace homeroom::scaffold
