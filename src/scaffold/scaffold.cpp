#include "scaffold/scaffold.hpp"

#include <fmt/core.h>

#include "base/assets.hpp"

#include "base/template.hpp"
#include "base/text.hpp"
#include "brief/plain_text.hpp"
#include "brief/to_markdown.hpp"
#include "scaffold/frames.hpp"
#include "scaffold/named_files.hpp"
#include "scaffold/sources.hpp"

namespace homeroom::scaffold {
namespace {

// Adds the lines whose first word the course's own file of this name lacks.
void merge_lines(FileSet& files, const std::string& path, const std::vector<std::string>& ours) {
  const auto key = [](std::string_view line) {
    return ascii_lower(trim(line.substr(0, line.find_first_of("<>=~"))));
  };
  const auto theirs = files.files().find(path);
  if (theirs == files.files().end() ? files.taken(path) : !is_text(theirs->second.bytes)) return;
  std::string text = theirs == files.files().end() ? "" : theirs->second.bytes;
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  std::set<std::string> present;
  for (const auto line : lines(text)) present.insert(key(line));
  for (const auto& line : ours) {
    if (!present.contains(key(line))) text += line + '\n';
  }
  files.put(path, {text});
}

bool has_report(const FileSet& files) {
  return std::ranges::any_of(files.paths(),
                             [](const std::string& path) {
                               return ascii_lower(file_name_of(path)).starts_with("report") ||
                                      one_of(extension_of(path), {"rmd", "qmd"});
                             }) ||
         files.taken("Report.md");
}

json::array path_list(const std::vector<std::string>& paths) {
  constexpr std::size_t most_listed = 30;
  json::array list;
  for (const auto& path : paths) {
    if (list.size() < most_listed) list.emplace_back(brief::markdown_text(path));
  }
  if (paths.size() > most_listed)
    list.emplace_back(fmt::format("and {} more", paths.size() - most_listed));
  return list;
}

}  // namespace

Scaffold add_scaffold(const ScaffoldRequest& request, FileSet& files) {
  const auto passages = brief::text_blocks(request.brief);
  const Reading reading{passages, named_files(passages), {request.title, passages}};
  const Language* language = find_stubbed_language(request.language);
  const std::vector<std::string> from_course = files.paths();
  json::object values{{"title", brief::markdown_text(request.title)},
                      {"due", request.due},
                      {"language", request.language},
                      {"has_context", request.has_context}};

  Scaffold scaffold;
  std::string ignored{asset("scaffolds/common/gitignore")};
  if (language != nullptr) {
    const Sources sources = add_sources(request, *language, reading, files);
    if (!sources.requirements.empty()) merge_lines(files, "requirements.txt", sources.requirements);
    const auto folder = sources.project_folder();
    std::string commands = render_template(language->asset("commands.md"), sources.facts);
    if (folder)
      commands += render_template(fmt::format("scaffolds/{}/commands.md", *folder), sources.facts);
    values["commands"] = commands;
    values["lacks_code"] = sources.facts.at("lacks_code");
    values["has_working_code"] =
        folder && (sources.domain != Domain::maze_search || !request.stubs_only);
    scaffold.domain = sources.domain;
    const std::string workflow = render_template(language->asset("workflow.yml"), sources.facts);
    if (!trim(workflow).empty()) scaffold.test_workflow = workflow;
    ignored += render_template(language->asset("gitignore"), sources.facts);
    if (sources.domain == Domain::ml_project) ignored += asset("scaffolds/ml/gitignore");
  } else if (const Frame* frame = find_frame(request.language)) {
    const json::object facts = add_frame(*frame, request.title, reading, files);
    values["commands"] = render_template(frame->asset("commands.md"), facts);
    values["lacks_code"] = facts.at("lacks_code");
    ignored += asset(frame->asset("gitignore"));
  }
  merge_lines(files, ".gitignore", split(ignored, "\n"));
  if (reading.triggers.asks_for_report() && !has_report(files)) {
    files.add("Report.md", {render_template("scaffolds/common/Report.md", values)});
  }
  if (((reading.triggers.says("maze") && !request.has_starter_archive) ||
       scaffold.domain == Domain::maze_search) &&
      !files.taken("maze.txt")) {
    files.add("maze.txt", {std::string{asset("scaffolds/common/maze.txt")}});
  }

  std::vector<std::string> generated;
  std::ranges::set_difference(files.paths(), from_course, std::back_inserter(generated));
  std::set<std::string> present;
  for (const auto& path : files.paths()) present.insert(ascii_lower(file_name_of(path)));
  std::vector<std::string> absent;
  std::ranges::copy_if(
      reading.named_files, std::back_inserter(absent), [&](const std::string& path) {
        return !files.taken(path) && !present.contains(ascii_lower(file_name_of(path)));
      });
  for (const auto& [name, paths] :
       {std::pair{"generated", generated}, {"from_course", from_course}, {"absent", absent}}) {
    values[name] = path_list(paths);
    values[fmt::format("any_{}", name)] = !paths.empty();
  }
  files.put("README.md", {render_template("scaffolds/common/README.md", values)});
  return scaffold;
}

}  // namespace homeroom::scaffold
