// Reads tables as spreadsheets save them.
#pragma once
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

}  // namespace homeroom
