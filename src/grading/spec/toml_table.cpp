#include "grading/spec/toml_table.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace homeroom::grading {

toml::table parse_toml(std::string_view text, const Message& file) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error{Code::invalid_input,
                {compose("{}, line {}: {}", file, error.source().begin.line, error.description()),
                 "Correct the TOML there. Text needs straight quotes around it."}};
  }
}

void TomlTable::fail(std::string_view key, const Message& cause, const Message& remedy) const {
  const auto found = table_.find(key);
  const auto line = (found != table_.end() ? found->first.source() : table_.source()).begin.line;
  throw Error{Code::invalid_input, {compose("{}, line {}: {}", file_, line, cause), remedy}};
}

void TomlTable::fail_type(std::string_view key, std::string_view wanted) const {
  fail(key, fmt::format("{} must be {}", key, wanted),
       "Correct it; docs/spec.md has an example of each key.");
}

void TomlTable::allow_only(std::string_view keys, std::string_view where) const {
  const auto allowed = split(keys, " ");
  for (const auto& key : this->keys()) {
    if (std::ranges::count(allowed, key) == 0) {
      fail(key, fmt::format("unknown key \"{}\" in {}", key, where),
           "The keys there are " + join(allowed, ", ") + '.');
    }
  }
}

std::optional<std::string> TomlTable::text(std::string_view key) const {
  if (has(key) && !table_[key].is_string()) fail_type(key, "text in quotes");
  return table_[key].value<std::string>();
}

std::optional<bool> TomlTable::flag(std::string_view key) const {
  if (has(key) && !table_[key].is_boolean()) fail_type(key, "true or false");
  return table_[key].value<bool>();
}

std::optional<double> TomlTable::number(std::string_view key, double least, double most) const {
  if (!has(key)) return std::nullopt;
  const auto value = table_[key].value<double>();
  if (table_[key].is_number() && value >= least && value <= most) return value;
  fail_type(key, fmt::format("a number from {} to {}", least, most));
}

std::vector<std::string> TomlTable::texts(std::string_view key) const {
  if (!has(key)) return {};
  if (table_[key].is_string()) return {*text(key)};
  const toml::array* items = table_[key].as_array();
  if (items == nullptr) fail_type(key, "a list of texts in quotes");
  std::vector<std::string> found;
  for (const auto& item : *items) {
    if (!item.is_string()) fail_type(key, "a list of texts in quotes");
    found.push_back(item.as_string()->get());
  }
  return found;
}

std::optional<TomlTable> TomlTable::table(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  if (!table_[key].is_table()) fail_type(key, "a table");
  return TomlTable{*table_[key].as_table(), file_};
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
  if (!has(key)) return {};
  if (!table_[key].is_array_of_tables()) fail_type(key, fmt::format("written as [[{}]]", key));
  std::vector<TomlTable> found;
  for (const auto& item : *table_[key].as_array()) found.emplace_back(*item.as_table(), file_);
  return found;
}

std::vector<std::string> TomlTable::keys() const {
  std::vector<std::string> found;
  for (const auto& entry : table_) found.emplace_back(entry.first.str());
  return found;
}

}  // namespace homeroom::grading
