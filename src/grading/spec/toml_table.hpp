// One table of a homeroom.toml, read so that every mistake names its line.
#pragma once
#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

#include "base/message.hpp"

namespace homeroom::grading {

toml::table parse_toml(std::string_view text, const Message& file);

class TomlTable {
 public:
  TomlTable(const toml::table& table, Message file) : table_{table}, file_{std::move(file)} {}

  // Refuses any other key. `where` is as in "a call test".
  void allow_only(std::string_view keys, std::string_view where) const;
  [[noreturn]] void fail(std::string_view key, const Message& cause, const Message& remedy) const;

  bool has(std::string_view key) const { return table_.contains(key); }
  std::optional<std::string> text(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  std::optional<double> number(std::string_view key, double least, double most) const;
  // One string counts as a list of one.
  std::vector<std::string> texts(std::string_view key) const;
  std::optional<TomlTable> table(std::string_view key) const;
  std::vector<TomlTable> tables(std::string_view key) const;
  std::vector<std::string> keys() const;

 private:
  [[noreturn]] void fail_type(std::string_view key, std::string_view wanted) const;

  const toml::table& table_;
  Message file_;
};

}  // namespace homeroom::grading
