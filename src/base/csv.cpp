#include "base/csv.hpp"

#include <csv.h>

#include <memory>

#include "base/error.hpp"
#include "base/file_set.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace homeroom {
namespace {

struct Reading {
  std::vector<CsvRow> rows;
  CsvRow row{1};
};

void on_cell(void* bytes, std::size_t size, void* reading) {
  static_cast<Reading*>(reading)->row.cells.push_back(
      one_line({static_cast<const char*>(bytes), size}));
}

void on_row(int /*terminator*/, void* state) {
  auto& [rows, row] = *static_cast<Reading*>(state);
  if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(row);
  row.cells.clear();
}

}  // namespace

std::vector<CsvRow> parse_csv(std::string_view text, char separator) {
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner{&parser, csv_free};
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char byte) -> int { return byte == ' ' ? 1 : 0; });
  Reading reading;
  for (const auto line : lines(text)) {
    const std::string whole = std::string{line} + '\n';
    if (csv_parse(&parser, whole.data(), whole.size(), on_cell, on_row, &reading) != whole.size())
      throw std::bad_alloc{};
    ++reading.row.line;
  }
  csv_fini(&parser, on_cell, on_row, &reading);
  return std::move(reading.rows);
}

std::optional<std::size_t> column_of(const CsvRow& row,
                                     std::initializer_list<std::string_view> headings,
                                     std::string (*plain)(const std::string&)) {
  for (const auto heading : headings) {
    const auto found = std::ranges::find(row.cells, heading, plain);
    if (found != row.cells.end()) return found - row.cells.begin();
  }
  return std::nullopt;
}

std::string text_of_sheet(const std::string& file, std::string_view bytes) {
  if (one_of(extension_of(file), {"xlsx", "xls", "ods", "numbers"}))
    throw Error{Code::invalid_input, {file + " is not a CSV file", "Save the sheet as CSV UTF-8."}};
  return text_of_file(file, bytes);
}

}  // namespace homeroom
