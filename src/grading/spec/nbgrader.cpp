#include <fmt/core.h>

#include "base/text.hpp"
#include "grading/spec/formats.hpp"
#include "scaffold/imports.hpp"

namespace homeroom::grading {
namespace {

// The text above an answer is its question.
Criterion criterion_for(const NotebookCell& cell, const std::string& question,
                        const std::string& notebook) {
  const bool is_task = value_at(cell.nbgrader, "/task") == true;
  static const Pattern for_staff{R"((?s)[^\n]*BEGIN MARK SCHEME.*?END MARK SCHEME[^\n]*)"};
  return {
      .description = fmt::format("In {}: {}", notebook,
                                 shorten(trim(for_staff.replace(is_task ? cell.source : question,
                                                                [](const auto&) { return ""; })),
                                         1000)),
      .is_about_documentation = !cell.is_code};
}

void add_notebook(Part& part, const std::string& path, const std::vector<NotebookCell>& cells) {
  std::string question;
  for (const NotebookCell& cell : cells) {
    const auto is = [&](std::string_view pointer) {
      return value_at(cell.nbgrader, pointer) == true;
    };
    const std::string id = string_at(cell.nbgrader, "/grade_id");
    const std::string name = one_line(fmt::format("{}: {}", without_extension(path), id));
    const double points =
        std::clamp(number_at(cell.nbgrader, "/points").value_or(0), 0.0, most_points);
    if (is("/task") || (is("/grade") && (is("/solution") || !cell.is_code))) {
      part.criteria.push_back(criterion_for(cell, question, path));
      part.criteria.back().name = name;
      part.criteria.back().points = points;
    } else if (is("/grade")) {
      part.tests.push_back({.kind = Test::Kind::cell,
                            .name = name,
                            .points = points,
                            .hidden = cell.source.contains("BEGIN HIDDEN TESTS"),
                            .limits = sandbox_limits({.cpu_seconds = 30,
                                                      .wall_seconds = 90,
                                                      .memory_mb = 2048,
                                                      .output_mb = 64,
                                                      .processes = 256},
                                                     nullptr),
                            .call = id,
                            .command = path});
    } else if (!cell.is_code && !is("/solution")) {
      question = cell.source;
    }
  }
}

// nbgrader's files do not say what the course had installed.
std::string installs_for(const Files& files) {
  FileSet code;
  for (const auto& [path, file] : files) {
    if (one_of(extension_of(path), {"py", "ipynb"})) code.put(path, file);
  }
  std::string script = "set -e\n";
  if (files.contains("requirements.txt")) script += "pip install -r requirements.txt\n";
  std::vector<std::string> names{"ipython"};
  for (const std::string& each : scaffold::requirements_in(code)) {
    if (each != "notebook") add_once(names, {each.substr(0, each.find('>'))});
  }
  return script + "pip install " + join(names, " ");
}

}  // namespace

Part read_nbgrader(const Message& name, Files files) {
  Part part{.setup = sandbox::Setup{installs_for(files)}, .disk_mb = 1024};
  if (files.contains("requirements.txt"))
    part.setup->files["requirements.txt"] = files.at("requirements.txt");
  part.solution.emplace();
  for (auto& [path, file] : files) {
    if (extension_of(path) != "ipynb") {
      part.files[path] = std::move(file);
      continue;
    }
    const auto cells =
        path.contains('/') ? std::vector<NotebookCell>{} : notebook_cells(file.bytes);
    const auto refuse = [&](const std::string& cause, const Message& remedy) {
      throw Error{Code::invalid_input, {compose("In {}, {} {}", name, path, cause), remedy}};
    };
    if (!cells) refuse("is not a notebook that can be read", "Save it again from Jupyter.");
    const std::size_t tests_before = part.tests.size();
    add_notebook(part, path, *cells);
    if (part.tests.size() > tests_before && !notebook_language(file.bytes).starts_with("python"))
      refuse("is not in Python, which is all that Homeroom runs for nbgrader",
             "Write its tests in a homeroom.toml.");
    // Only the release has these, and it lacks the hidden tests.
    if (std::ranges::any_of(*cells, [](const NotebookCell& cell) {
          return value_at(cell.nbgrader, "/solution") == true &&
                 !string_at(cell.nbgrader, "/checksum").empty() &&
                 cell.source.contains("# YOUR CODE HERE\nraise NotImplementedError()") &&
                 !cell.source.contains("BEGIN SOLUTION");
        }))
      refuse("is the students' release, which lacks the answers and the hidden tests",
             "Name the assignment's folder under source.");
    part.notebooks[path] = *cells;
    part.mentions += path + '\n';
    (*part.solution)[path] = std::move(file);
  }
  std::erase_if(part.files, [&](const auto& each) {
    if (!each.second.bytes.contains("BEGIN SOLUTION")) return false;
    part.mentions += each.first + '\n';
    part.solution->insert(each);
    return true;
  });
  if (part.tests.empty() && part.criteria.empty())
    throw Error{Code::invalid_input,
                {name + " has no notebook with a graded cell at its top",
                 "Name one assignment's folder under nbgrader's source."}};
  if (part.tests.empty()) part.setup.reset();
  return part;
}

}  // namespace homeroom::grading
