// Reads tables as spreadsheets save them.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace homeroom {

struct CsvRow {
  std::size_t line;  // where it ends
  std::vector<std::string> cells;
};

// Cells are trimmed, and rows with nothing in them are left out.
std::vector<CsvRow> parse_csv(std::string_view text, char separator);

// Of the first of these headings that the row has, once `plain` has tidied its cells.
std::optional<std::size_t> column_of(const CsvRow& row,
                                     std::initializer_list<std::string_view> headings,
                                     std::string (*plain)(const std::string&));

std::string text_of_sheet(const std::string& file, std::string_view bytes);

// Tries each separator, until `read` makes something of the rows.
template <class Read>
auto read_sheet(const std::string& file, std::string_view bytes, Read read) {
  const std::string text = text_of_sheet(file, bytes);
  for (const char separator : {',', ';', '\t'}) {
    if (auto table = read(parse_csv(text, separator))) return table;
  }
  return read(parse_csv(text, '|'));
}

}  // namespace homeroom
