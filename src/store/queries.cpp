#include "store/queries.hpp"

#include "base/assets.hpp"
#include "base/text.hpp"

namespace homeroom::store {

std::map<std::string_view, std::string_view> queries_in(std::string_view file) {
  constexpr std::string_view label = "-- name: ";
  const std::string_view text = asset(file);
  std::map<std::string_view, std::string_view> queries;
  for (auto start = text.find(label); start != std::string_view::npos;) {
    const auto name = start + label.size();
    const auto body = text.find('\n', name);
    start = text.find(label, body);
    queries[text.substr(name, body - name)] = trim(text.substr(body, start - body));
  }
  return queries;
}

std::string_view query(std::string_view file, std::string_view name) {
  static const auto by_file = [] {
    std::map<std::string_view, std::map<std::string_view, std::string_view>> all;
    for (const Asset& each : all_assets()) {
      if (each.name.ends_with(".sql")) all[each.name] = queries_in(each.name);
    }
    return all;
  }();
  return by_file.at(file).at(name);
}

}  // namespace homeroom::store
