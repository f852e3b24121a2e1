#include "scaffold/sources.hpp"

#include <fmt/core.h>

#include "base/assets.hpp"
#include "base/template.hpp"
#include "base/text.hpp"
#include "brief/to_markdown.hpp"
#include "languages/source_text.hpp"
#include "scaffold/documents.hpp"
#include "scaffold/named_functions.hpp"
#include "scaffold/parameters.hpp"
#include "scaffold/signatures.hpp"
#include "scaffold/stubs.hpp"
#include "scaffold/wanted_sources.hpp"

namespace homeroom::scaffold {
namespace {

constexpr std::size_t summary_characters = 200;

json::object merged(json::object values, const json::object& more) {
  for (const auto& [key, value] : more) values[key] = value;
  return values;
}

// Our build takes every file at the top, and in Java the file names its class.
bool fits_typed_build(const std::string& path, const Language& language) {
  static const Pattern taken_in_java{
      "String|System|Object|Exception|Error|Math|Integer|Double|Long|Boolean|Character|(Array)?"
      "List|(Hash)?(Set|Map)|[a-z]+"};
  const std::string_view name = without_extension(path);
  return !is_test(path) && !name.contains('.') &&
         (language.name != "java" ||
          (Syntax{language}.is_name(name) && !taken_in_java.matches(name)));
}

// Those that would not hide a library or one another.
std::vector<std::string> sources_to_make(const std::vector<std::string>& named,
                                         const Language& language, const FileSet& files) {
  const auto modules = known_modules(language);
  std::set<std::string> names{ascii_lower(fmt::format("test_main.{}", language.extension()))};
  for (const auto& path : files.paths()) names.insert(ascii_lower(file_name_of(path)));
  std::vector<std::string> paths;
  for (const auto& written : named) {
    const std::string path{language.is_typed ? file_name_of(written) : written};
    if (language.is_typed && !fits_typed_build(path, language)) continue;
    const std::string top{without_extension(path.substr(0, path.find('/')))};
    const bool is_package = path.ends_with("/__init__.py");
    const bool hides = (modules.contains(top) && (is_package || !path.contains('/'))) ||
                       (top == "main" && is_package) || path == "__init__.py";
    if (!hides && (is_package || names.insert(ascii_lower(file_name_of(path))).second)) {
      paths.push_back(path);
    }
  }
  return paths;
}

class Writer {
 public:
  Writer(const ScaffoldRequest& request, const Language& language, const Reading& reading,
         FileSet& files)
      : request_{request},
        language_{language},
        reading_{reading},
        files_{files},
        heading_{request.title, brief::summary(request.brief, summary_characters)},
        header_{header_values(heading_.title, heading_.summary, language)},
        imports_{named_imports(reading.passages, language)} {}

  Sources write() {
    const bool is_python = language_.name == "python";
    const Domain domain = is_python ? reading_.triggers.domain() : Domain::coding_general;
    const std::string own_file{domain == Domain::maze_search ? "maze_solvers.py"
                                                             : language_.build_file};
    const bool is_whole_project = request_.has_starter_archive || files_.taken(language_.entry) ||
                                  (!own_file.empty() && files_.taken(own_file));
    const bool has_code =
        is_whole_project || std::ranges::any_of(files_.paths(), [&](const std::string& path) {
          return (language_.is_source(path) && !is_test(path) && domain != Domain::maze_search) ||
                 extension_of(path) == "ipynb" || is_r_markdown(path);
        });
    std::vector<std::string> named = reading_.named_files;
    std::erase_if(named, [&](const std::string& path) { return !language_.is_source(path); });
    const Wanted wanted = wanted_sources(reading_.passages, named, has_code);
    wanted_ = sources_to_make(wanted.paths, language_, files_);
    const bool lacks_code = wanted.lacks_courses_code && domain == Domain::coding_general;
    const bool is_starter = has_code || lacks_code;
    sources_.facts = {{"is_starter", is_starter},
                      {"lacks_code", lacks_code},
                      {"has_course_tests", std::ranges::any_of(files_.paths(),
                                                               [&](const std::string& path) {
                                                                 return language_.is_source(path) &&
                                                                        is_test(path);
                                                               })},
                      {"program", without_extension(entry_)},
                      {"stubs_only", request_.stubs_only},
                      {"nsl_kdd", reading_.triggers.names_nsl_kdd()}};
    if (is_python) add_once(sources_.requirements, {"pytest>=7.4.0"});
    add_once(sources_.requirements, imports_.requirements);
    if (is_python) add_once(sources_.requirements, requirements_in(files_));
    if (!is_starter) {
      sources_.domain = domain;
      choose_entry();
      add_project();
      const bool has_document = add_documents();
      add_stub_files(has_document && domain == Domain::coding_general ? Entry::if_named
                                                                      : Entry::always);
    } else if (!is_whole_project) {
      add_stub_files(Entry::if_named);
    }
    if (is_python || language_.name == "r") add_first_test(is_starter || !files_.taken(entry_));
    sources_.facts["entry"] = files_.files().contains(entry_) ? entry_ : "";
    return std::move(sources_);
  }

 private:
  json::array quotable(const std::vector<std::string>& paths) const {
    static const Pattern plain{R"([^"\\\pC]+)"};
    json::array list;
    for (const auto& path : paths) {
      if (plain.matches(path) && list.size() < 20) list.emplace_back(path);
    }
    return list;
  }

  // A compiled program that the brief names starts in that file, and needs no other.
  void choose_entry() {
    if (!language_.is_typed) return;
    if (std::ranges::count(wanted_, ascii_lower(entry_), ascii_lower) > 0) return;
    const bool may_be_library = std::ranges::any_of(named_functions(reading_.passages, language_),
                                                    &Function::is_asked_for) ||
                                !named_signatures(reading_.passages, language_).empty() ||
                                reading_.triggers.says(
                                    "driver|(provided|given|supplied|our) (main|header)|with the "
                                    "(provided|given|supplied)");
    for (const std::string& path : wanted_) {
      // C that has no header, and no functions for others to call, can only be a program.
      const bool stands_alone =
          !language_.headers.empty() && !may_be_library &&
          std::ranges::none_of(reading_.passages, [&](const brief::TextBlock& each) {
            return each.text.contains(fmt::format("{}.h", without_extension(path)));
          });
      if (stands_alone ||
          is_said_of(reading_.passages, path, "program|utility|gcc|g\\+\\+|javac|main method",
                     "(is )?an? (\\w+ )?program|program"))
        programs_.push_back(path);
    }
    if (programs_.empty()) return;
    entry_ = programs_.front();
    sources_.facts["program"] = without_extension(entry_);
    json::array others;
    for (const std::string& path : std::span{programs_}.subspan(1))
      others.emplace_back(without_extension(path));
    sources_.facts["other_programs"] = std::move(others);
  }

  void add_project() {
    const auto solvers = reading_.triggers.solver_names();
    std::vector<std::string> tables = files_.paths();
    std::erase_if(tables, [](const std::string& path) { return extension_of(path) != "csv"; });
    const json::object values =
        merged(merged(header_, sources_.facts), {{"title", brief::markdown_text(request_.title)},
                                                 {"code_title", header_.at("title")},
                                                 {"bfs", solvers[0]},
                                                 {"dfs", solvers[1]},
                                                 {"astar", solvers[2]},
                                                 {"mazes", quotable(request_.mazes)},
                                                 {"data_files", quotable(tables)}});
    const std::string folder = sources_.project_folder().value_or(std::string{language_.name});
    for (const auto& [name, bytes] : assets_under(fmt::format("scaffolds/{}/project", folder))) {
      const bool is_template = name.ends_with(".mustache");
      const std::string_view path = is_template ? without_extension(name) : name;
      if (files_.taken(path)) continue;
      files_.add(
          path, {is_template
                     ? render_template(fmt::format("scaffolds/{}/project/{}", folder, name), values)
                     : std::string{bytes}});
    }
    if (sources_.domain == Domain::ml_project) {
      add_once(sources_.requirements, {"kagglehub>=0.3.0"});
      add_once(sources_.requirements,
               requirements_of({"pandas", "matplotlib", "seaborn", "sklearn"}));
    }
  }

  enum class Entry { always, if_named };

  void add_stub_files(Entry wanted) {
    const std::string& entry = entry_;
    const auto is_entry = [&](const std::string& path) {
      return ascii_lower(path) == ascii_lower(entry);
    };
    const auto holds_code = [](const std::string& path) {
      return !is_test(path) && !one_of(file_name_of(path), {"__init__.py", "setup.py"});
    };
    std::vector<std::string> paths = wanted_;
    const bool has_entry = wanted == Entry::always || std::ranges::any_of(paths, is_entry);
    const auto only = std::ranges::find_if(paths, holds_code);
    const std::string home =
        std::ranges::count_if(paths, holds_code) == 1 && !is_entry(*only) ? *only : entry;
    std::erase_if(paths, is_entry);
    if (has_entry) paths.insert(paths.begin(), entry);

    const json::object stubs = stub_values(reading_.passages, language_, imports_, files_);
    const json::object imports = own_imports();
    for (const auto& path : paths) {
      if (path == entry && files_.taken(entry)) {
        if (path == home && stubs.at("any_stubs") == true)
          add_file_of_stubs(merged(header_, stubs));
        continue;
      }
      json::object values =
          merged(header_, {{"is_entry", path == entry || std::ranges::count(programs_, path) > 0},
                           {"name", without_extension(file_name_of(path))}});
      if (path == home) values = merged(values, stubs);
      if (holds_code(path)) values = merged(values, imports);
      files_.add(path, {render_template(language_.asset("source.mustache"), values)});
    }
  }

  json::object own_imports() const {
    std::set<std::string> own_modules{std::string{without_extension(entry_)}};
    for (const auto& path : wanted_) own_modules.emplace(without_extension(file_name_of(path)));
    return import_values(imports_, own_modules);
  }

  // Whether the work is to be done in a notebook or in R Markdown.
  bool add_documents() {
    const bool is_notebook = language_.name == "python" && reading_.triggers.asks_for_notebook();
    if (!is_notebook && (language_.name != "r" || !reading_.triggers.asks_for_r_markdown()))
      return false;
    const json::object code =
        merged(stub_values(reading_.passages, language_, imports_, files_), own_imports());
    is_notebook ? add_document("notebook", "main.ipynb", notebook(heading_, code))
                : add_document("rmarkdown", "analysis.Rmd", r_markdown(heading_, code));
    return true;
  }

  // A project's main.py works, so what else the brief asks for goes beside it.
  void add_file_of_stubs(const json::object& values) {
    files_.add("functions.py", {render_template(language_.asset("source.mustache"), values)});
  }

  // Under the one name that the brief gives, unless the course has supplied such a file.
  void add_document(std::string_view fact, const std::string& usual_name, std::string text) {
    const auto is_such = [&](const std::string& path) {
      return extension_of(path) == extension_of(usual_name);
    };
    if (std::ranges::any_of(files_.paths(), is_such)) return;
    const auto& named = reading_.named_files;
    sources_.facts[fact] = files_.add(std::ranges::count_if(named, is_such) == 1
                                          ? *std::ranges::find_if(named, is_such)
                                          : usual_name,
                                      {std::move(text)});
  }

  // The course's code may read input or fail on purpose, so its test only parses it.
  void add_first_test(bool is_starter) {
    const std::string name =
        fmt::format("test_{}.{}", is_starter ? "starter" : "main", language_.extension());
    sources_.facts["test"] =
        files_.add("tests/" + name, {std::string{asset(language_.asset(name))}});
  }

  const ScaffoldRequest& request_;
  const Language& language_;
  const Reading& reading_;
  FileSet& files_;
  std::string entry_{language_.entry};
  std::vector<std::string> wanted_;
  std::vector<std::string> programs_;  // that the brief names, each with a main of its own
  Heading heading_;
  json::object header_;
  Imports imports_;
  Sources sources_;
};

}  // namespace

std::optional<std::string> Sources::project_folder() const {
  if (domain == Domain::coding_general) return std::nullopt;
  return domain == Domain::maze_search ? "maze" : "ml";
}

bool is_empty_entry(std::string_view path, std::string_view bytes) {
  const Language* language = language_of_source(path);
  if (language == nullptr || path != language->entry || !one_of(language->name, {"python", "r"}))
    return false;
  const std::string empty =
      render_template(language->asset("source.mustache"), {{"is_entry", true}});
  return bytes.ends_with(empty.substr(empty.find("main"))) && !bytes.contains("not written yet");
}

Sources add_sources(const ScaffoldRequest& request, const Language& language,
                    const Reading& reading, FileSet& files) {
  return Writer{request, language, reading, files}.write();
}

}  // namespace homeroom::scaffold
