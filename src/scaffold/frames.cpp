#include "scaffold/frames.hpp"

#include <toml++/toml.h>

#include "base/assets.hpp"
#include "base/pattern.hpp"
#include "base/template.hpp"
#include "base/text.hpp"
#include "scaffold/wanted_sources.hpp"

namespace homeroom::scaffold {

const std::vector<Frame>& frames() {
  static const std::vector<Frame> all = [] {
    std::vector<Frame> rows;
    for (const auto& [name, node] : toml::parse(asset("scaffolds/frames.toml"))) {
      const toml::table& row = *node.as_table();
      const auto text = [&](const char* key) { return row[key].value_or<std::string>(""); };
      rows.push_back({std::string{name.str()},
                      text("title"),
                      {},
                      text("entry"),
                      text("folder"),
                      text("build_file")});
      for (const toml::node& each : *row["extensions"].as_array())
        rows.back().extensions.push_back(each.value_or<std::string>(""));
    }
    return rows;
  }();
  return all;
}

const Frame* find_frame(std::string_view name) {
  const auto found = std::ranges::find_if(frames(), [&](const Frame& each) {
    return one_of(ascii_lower(trim(name)),
                  {each.name, ascii_lower(each.title), each.extensions.front()});
  });
  return found != frames().end() ? &*found : nullptr;
}

json::object add_frame(const Frame& frame, const std::string& title, const Reading& reading,
                       FileSet& files) {
  const auto is_source = [&](const std::string& path) {
    return std::ranges::count(frame.extensions, extension_of(path)) > 0;
  };
  const std::vector<std::string> supplied = files.paths();
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(supplied, [&](const std::string& path) {
      return ascii_lower(file_name_of(path)) == ascii_lower(name);
    });
  };
  const bool is_whole = !frame.build_file.empty() && has(frame.build_file);
  const bool has_code = std::ranges::any_of(supplied, [&](const std::string& path) {
    return is_source(path) && !is_test(path) && extension_of(path) != "sql";
  });
  std::vector<std::string> named = reading.named_files;
  std::erase_if(named, [&](const std::string& path) {
    return is_whole || !is_source(path) || has(file_name_of(path));
  });
  const auto [paths, lacks_code] = wanted_sources(reading.passages, named, is_whole || has_code);
  const bool is_starter = is_whole || lacks_code;
  std::vector<std::string> wanted;
  for (const std::string& path : paths) {
    if (std::ranges::count(wanted, file_name_of(path), file_name_of) == 0)
      wanted.push_back(path.contains('/') ? path : frame.folder + path);
  }
  // Cargo builds nothing without one of these.
  const bool lacks_root = frame.name == "rust" && std::ranges::count(wanted, "src/lib.rs") == 0;
  if (!is_starter && std::ranges::none_of(supplied, is_source) && (wanted.empty() || lacks_root))
    add_once(wanted, {frame.entry});

  // Go wants one package in each folder.
  static const Pattern package_line{R"((?m)^package (\w+?)(?:_test)?\b)"};
  std::string package = "main";
  for (const auto& [path, file] : files.files()) {
    if (const auto match =
            extension_of(path) == "go" ? package_line.find(file.bytes) : std::nullopt)
      package = (*match)[1];
  }
  for (const std::string& path : wanted) {
    const bool is_entry = frame.name == "go" ? path == wanted.front() && package == "main" &&
                                                   std::ranges::none_of(supplied, is_source)
                                             : path == frame.entry;
    files.add(path, {render_template(frame.asset(extension_of(path) + ".mustache"),
                                     {{"is_entry", is_entry},
                                      {"package", package},
                                      {"html_title", plain_text_as_html(title)}})});
  }
  for (const auto& [path, bytes] : assets_under(frame.asset("project"))) {
    if (!is_starter && !files.taken(path)) files.add(path, {std::string{bytes}});
  }
  json::array sources;
  for (const std::string& path : files.paths()) {
    if (is_source(path) && !path.contains('\'')) sources.emplace_back(path);
  }
  return {{"is_starter", is_starter}, {"lacks_code", lacks_code}, {"sources", std::move(sources)}};
}

}  // namespace homeroom::scaffold
