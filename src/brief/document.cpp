#include "brief/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace homeroom::brief {
namespace {

std::string letters(int number) {
  std::string text;
  for (; number > 0; number = (number - 1) / 26) {
    text.insert(0, 1, static_cast<char>('A' + ((number - 1) % 26)));
  }
  return text;
}

std::string roman(int number) {
  static constexpr std::array<std::pair<int, const char*>, 13> numerals{{{1000, "M"},
                                                                         {900, "CM"},
                                                                         {500, "D"},
                                                                         {400, "CD"},
                                                                         {100, "C"},
                                                                         {90, "XC"},
                                                                         {50, "L"},
                                                                         {40, "XL"},
                                                                         {10, "X"},
                                                                         {9, "IX"},
                                                                         {5, "V"},
                                                                         {4, "IV"},
                                                                         {1, "I"}}};
  std::string text;
  for (const auto& [value, numeral] : numerals) {
    for (; number >= value; number -= value) text += numeral;
  }
  return text;
}

}  // namespace

Span plain(std::string text, unsigned styles) {
  return {.text = std::move(text), .styles = styles};
}

Block paragraph(Spans spans) { return {.spans = std::move(spans)}; }

Block heading(int level, std::string text) {
  return {.kind = Block::Kind::heading, .spans = {plain(std::move(text))}, .level = level};
}

Block container(Block::Kind kind, Blocks children) {
  return {.kind = kind, .children = std::move(children)};
}

void append(Blocks& blocks, Blocks more) { std::ranges::move(more, std::back_inserter(blocks)); }

void for_each_span(Blocks& blocks, const std::function<void(Span&)>& visit) {
  for (Block& block : blocks) {
    std::ranges::for_each(block.spans, std::cref(visit));
    for_each_span(block.children, visit);
  }
}

std::string item_label(const Block& list, std::size_t index) {
  const int number = list.start + static_cast<int>(index);
  if (list.numbering == '1' || number < 1 || number > 3999) return std::to_string(number);
  const std::string upper =
      list.numbering == 'a' || list.numbering == 'A' ? letters(number) : roman(number);
  return list.numbering >= 'a' ? ascii_lower(upper) : upper;
}

Grid lay_out(const Block& table) {
  Grid grid;
  std::vector<std::size_t> covered_until;  // for each column, the first row that is free again
  for (const Block& row : table.children) {
    std::vector<const Block*> places;
    for (const Block& cell : row.children) {
      auto column = places.size();
      while (column < covered_until.size() && covered_until[column] > grid.size()) ++column;
      places.resize(column + cell.columns);
      places[column] = &cell;
      covered_until.resize(std::max(covered_until.size(), places.size()));
      std::fill_n(&covered_until[column], cell.columns, grid.size() + cell.rows);
      if (places.size() > limits::table_columns ||
          places.size() * table.children.size() > limits::table_cells) {
        throw Error{Code::too_large,
                    {compose("A table in the brief has over {} columns or {} cells",
                             limits::table_columns, limits::table_cells),
                     "Save the brief without that table, and use {--brief}."}};
      }
    }
    grid.push_back(std::move(places));
  }
  for (auto& places : grid) places.resize(covered_until.size());
  return grid;
}

bool has_header_row(const Block& table) {
  const auto is_bold = [](const Block& block) {
    return block.children.empty() &&
           std::ranges::all_of(block.spans, [](const Span& span) { return span.styles & bold; });
  };
  const Blocks& cells = table.children.front().children;
  // Canvas's editor makes no header cells unless asked, so a first row in bold counts too.
  return std::ranges::all_of(cells, &Block::header) ||
         (table.children.size() > 1 && std::ranges::all_of(cells, [&](const Block& cell) {
            return cell.header || std::ranges::all_of(cell.children, is_bold);
          }));
}

}  // namespace homeroom::brief
