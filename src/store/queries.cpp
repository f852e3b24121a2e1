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

}  // namespace homeroom::store
