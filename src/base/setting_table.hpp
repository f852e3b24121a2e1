// Every setting that Homeroom reads, with its default and its range.
#pragma once
#include <span>
#include <string_view>

namespace homeroom {

struct SettingRow {
  std::string_view name;
  std::string_view by_default;  // empty if there is none, or it depends on other things
  double least = 0;             // these two are for a number
  double most = 0;
};

std::span<const SettingRow> setting_table();
// Throws if the table has no such row.
const SettingRow& setting_row(std::string_view name);

}  // namespace homeroom
