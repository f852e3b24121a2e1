#include "scaffold/documents.hpp"

#include <fmt/core.h>

#include "base/template.hpp"
#include "base/text.hpp"
#include "brief/to_markdown.hpp"

namespace homeroom::scaffold {
namespace {

void add_cell(json::array& cells, std::string_view id, std::string_view text) {
  if (trim(text).empty()) return;
  json::array source;
  for (const auto line : lines(trim(text))) source.emplace_back(std::string{line} + '\n');
  source.back().as_string().pop_back();
  json::object cell{{"cell_type", cells.empty() ? "markdown" : "code"},
                    {"id", id},
                    {"metadata", json::object{}},
                    {"source", std::move(source)}};
  if (!cells.empty()) cell.insert({{"execution_count", nullptr}, {"outputs", json::array{}}});
  cells.push_back(std::move(cell));
}

// A source file of these values alone, without its empty docstring.
std::string python_of(json::object values, std::initializer_list<std::string_view> left_out) {
  for (const auto key : left_out) values.erase(key);
  const std::string file = render_template("scaffolds/python/source.mustache", values);
  return file.substr(file.find("\"\"\"", 3) + 3);
}

}  // namespace

std::string notebook(const Heading& heading, const json::object& code) {
  json::object with_main = code;
  with_main["is_entry"] = true;
  json::array cells;
  add_cell(cells, "title",
           fmt::format("# {}\n\n{}", brief::markdown_text(heading.title),
                       brief::markdown_text(heading.summary)));
  add_cell(cells, "imports", python_of(code, {"stubs"}));
  add_cell(cells, "code", python_of(std::move(with_main), {"imports", "uncertain_imports"}));
  const json::object kernel{
      {"display_name", "Python 3"}, {"language", "python"}, {"name", "python3"}};
  return pretty_json(json::object{
      {"cells", std::move(cells)},
      {"metadata",
       json::object{{"kernelspec", kernel}, {"language_info", json::object{{"name", "python"}}}}},
      {"nbformat", 4},
      {"nbformat_minor", 5}});
}

std::string r_markdown(const Heading& heading, json::object code) {
  // knitr runs `r …` wherever it stands, even after a backslash.
  const auto inert = [](std::string_view text) {
    return replace_all(replace_all(brief::markdown_text(text), "\\`", "`"), "`", "&#96;");
  };
  code["yaml_title"] = compact_json(json::value(inert(heading.title)));
  code["markdown_summary"] = inert(heading.summary);
  return render_template("scaffolds/r/analysis.Rmd.mustache", code);
}

}  // namespace homeroom::scaffold
