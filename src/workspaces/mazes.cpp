#include "workspaces/mazes.hpp"

#include <fmt/core.h>

#include "base/parallel.hpp"
#include "base/pattern.hpp"
#include "base/template.hpp"
#include "base/text.hpp"
#include "brief/to_markdown.hpp"

namespace homeroom::workspaces {
namespace {

struct Candidate {
  brief::Target link;
  std::string label;
  std::string name;  // of its file
  std::optional<std::string> bytes;
};

bool may_be_maze(std::string_view address, std::string_view label, std::string_view name) {
  return ascii_lower(fmt::format("{} {} {}", address, label, name)).contains("maze") ||
         one_of(extension_of(name), {"txt", "csv"});
}

bool is_maze(std::string_view bytes) {
  static const Pattern header{R"(^\s*\d+[ \t]+\d+[ \t]*\r?\n)"};
  bytes = without_byte_order_mark(bytes);
  const auto match = header.find(prefix_of_bytes(bytes, 1000));
  return match && bytes.contains('S') && bytes.contains('E');
}

std::vector<Candidate> candidates_in(brief::Blocks& brief, const FileSet& files) {
  std::vector<Candidate> found;
  brief::for_each_span(brief, [&](const brief::Span& span) {
    if (span.link.empty()) return;
    if (const auto known = std::ranges::find(found, span.link, &Candidate::link);
        known != found.end()) {
      known->label += span.text;
      return;
    }
    const auto url = Url::parse(span.link.url);
    const auto file = files.files().find(span.link.file);
    const bool is_here = file != files.files().end();
    const std::string name{
        file_name_of(is_here ? file->first : percent_decode(url ? url->path : ""))};
    if (found.size() < limits::linked_mazes && may_be_maze(span.link.url, span.text, name))
      found.push_back(
          {span.link, span.text, name, is_here ? std::optional{file->second.bytes} : std::nullopt});
  });
  return found;
}

std::string path_for(const Candidate& maze, std::size_t number) {
  const std::string label = ascii_lower(maze.label);
  std::string stem = label.contains("report") && label.contains("maze")
                         ? "report-maze"
                         : slug(without_extension(maze.name));
  if (stem.empty()) stem = slug(label);
  if (stem.empty()) stem = fmt::format("maze-artifact-{}", number);
  const std::string extension = extension_of(maze.name);
  return fmt::format("artifacts/{}.{}", stem.substr(0, 80),
                     one_of(extension, {"maze", "csv"}) ? extension : "txt");
}

}  // namespace

void link_bare_maze_addresses(brief::Blocks& brief) {
  static const Pattern address{R"(https?://[^\s<>"]*[\w/])"};
  for (brief::Block& block : brief) {
    link_bare_maze_addresses(block.children);
    if (block.kind != brief::Block::Kind::paragraph) continue;
    brief::Spans spans;
    for (const brief::Span& span : block.spans) {
      const auto add = [&](std::string_view text) -> brief::Span& {
        spans.push_back(span);
        spans.back().text = text;
        return spans.back();
      };
      std::size_t done = 0;
      for (const auto found : address.occurrences(
               span.link.empty() && span.kind == brief::Span::Kind::text ? span.text
                                                                         : std::string_view{},
               limits::linked_mazes)) {
        if (!may_be_maze(found, "", found) && !found.contains("/files/")) continue;
        if (start_in(span.text, found) > done)
          add(span.text.substr(done, start_in(span.text, found) - done));
        add(found).link.url = found;
        done = end_in(span.text, found);
      }
      if (done == 0 || done < span.text.size()) add(span.text.substr(done));
    }
    block.spans = std::move(spans);
  }
}

Mazes gather_mazes(brief::Blocks& brief, FileSet& files, const std::string& canvas_origin,
                   http::Client& http) {
  std::vector<Candidate> candidates = candidates_in(brief, files);
  Messages failures(candidates.size());
  parallel_for(candidates.size(), [&](std::size_t index) {
    Candidate& each = candidates[index];
    const auto url = Url::parse(each.link.url);
    if (each.bytes || !url || url->origin == canvas_origin) return;
    try {
      each.bytes = http.fetch_public(*url, limits::maze_bytes);
    } catch (const Error& error) {
      if (one_of(extension_of(each.name), {"txt", "maze"}))
        failures[index] =
            compose("The linked file \"{}\" was left out. {}.", one_line(each.name), error.cause());
    }
  });

  Mazes mazes;
  json::array listed;
  std::map<std::string, std::string> moved;
  for (Candidate& each : candidates) {
    const std::string path = path_for(each, listed.size() + 1);
    if (!each.bytes || !is_maze(*each.bytes) || files.taken(path)) continue;
    mazes.paths.push_back(files.add(path, {std::move(*each.bytes)}));
    listed.push_back(
        {{"name", brief::markdown_text(file_name_of(path))},
         {"source", brief::markdown_text(each.link.url.empty() ? each.name : each.link.url)}});
    if (!each.link.file.empty()) moved[each.link.file] = mazes.paths.back();
  }
  for (const auto& [from, to] : moved) files.remove(from);
  brief::for_each_span(brief, [&](brief::Span& span) {
    if (moved.contains(span.link.file)) span.link.file = moved[span.link.file];
  });
  if (!listed.empty())
    files.add("artifacts/README.md",
              {render_template("scaffolds/common/artifacts.md", {{"mazes", std::move(listed)}})});
  std::ranges::copy_if(failures, std::back_inserter(mazes.warnings),
                       [](const Message& failure) { return !failure.empty(); });
  return mazes;
}

}  // namespace homeroom::workspaces
