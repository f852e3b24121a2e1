#include "brief/to_markdown.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "brief/markdown_spans.hpp"

namespace homeroom::brief {
namespace {

using Kind = Block::Kind;

enum class Spacing { loose, tight };
std::string render(const Blocks& blocks, Spacing spacing = Spacing::loose);

std::string prefixed(std::string_view text, std::string_view first, std::string_view rest) {
  if (text.empty()) return std::string{trim(first)};
  std::string result;
  for (const auto line : lines(text)) {
    if (!result.empty()) result += '\n';
    const std::string_view prefix = result.empty() ? first : rest;
    result.append(line.empty() ? trim(prefix) : prefix).append(line);
  }
  return result;
}

std::string fenced(const std::string& text, std::string_view language) {
  return fmt::format("{0}{1}\n{2}\n{0}", fence_for(text, 3), language, text);
}

bool is_markdown_list(const Block& block) {
  return block.kind == Kind::list && (block.numbering == 0 || block.numbering == '1');
}

// Other lists cannot start on the line after a paragraph.
bool can_follow_text(const Block& block) {
  return is_markdown_list(block) && (block.numbering == 0 || block.start == 1) &&
         !block.children.front().children.empty();
}

bool is_tight(const Block& item) {
  const Blocks& content = item.children;
  return content.empty() ||
         (content.front().kind == Kind::paragraph &&
          (content.size() == 1 || (content.size() == 2 && can_follow_text(content.back()))));
}

// The blank lines let Markdown be read inside the tags.
std::string in_tags(std::string_view tag, std::string_view attributes, const Blocks& content) {
  if (content.empty()) return fmt::format("<{0}{1}></{0}>\n", tag, attributes);
  return fmt::format("<{0}{1}>\n\n{2}\n\n</{0}>\n", tag, attributes, render(content));
}

std::string render_list(const Block& list) {
  if (!is_markdown_list(list)) {
    std::string html = fmt::format("<ol type=\"{}\" start=\"{}\">\n", list.numbering, list.start);
    for (const Block& item : list.children) html += in_tags("li", "", item.children);
    return html + "</ol>";
  }
  const bool tight = std::ranges::all_of(list.children, is_tight);
  std::vector<std::string> items;
  for (const Block& item : list.children) {
    const std::string marker = list.numbering == 0 ? "- " : item_label(list, items.size()) + ". ";
    std::string content = render(item.children, tight ? Spacing::tight : Spacing::loose);
    if (item.checked && !content.empty() && item.children.front().kind == Kind::paragraph) {
      content.insert(0, *item.checked ? "[x] " : "[ ] ");
    }
    items.push_back(prefixed(content, marker, std::string(marker.size(), ' ')));
  }
  return join(items, tight ? "\n" : "\n\n");
}

bool fits_pipe_table(const Block& table) {
  const auto is_simple = [](const Block& cell) {
    return cell.columns == 1 && cell.rows == 1 &&
           std::ranges::all_of(cell.children, [](const Block& block) {
             return block.kind == Kind::paragraph ||
                    (block.kind == Kind::math && block.spans[0].kind == Span::Kind::math);
           });
  };
  return std::ranges::all_of(table.children, [&](const Block& row) {
    return std::ranges::all_of(row.children, is_simple);
  });
}

std::string pipe_row(const std::vector<const Block*>& cells) {
  std::string row = "|";
  for (const Block* cell : cells) {
    std::vector<std::string> paragraphs;
    for (std::size_t index = 0; cell != nullptr && index < cell->children.size(); ++index) {
      paragraphs.push_back(spans_to_markdown(cell->children[index].spans, Lines::one));
    }
    row += ' ' + replace_all(join(paragraphs, "<br>"), "|", "\\|") + " |";
  }
  return row;
}

std::string render_table(const Block& table) {
  if (fits_pipe_table(table)) {
    Grid grid = lay_out(table);
    const std::size_t width = grid.front().size();
    if (!has_header_row(table)) grid.emplace(grid.begin(), width);
    std::vector<std::string> rows;
    std::ranges::transform(grid, std::back_inserter(rows), pipe_row);
    rows.insert(rows.begin() + 1,
                "| " + join(std::vector<std::string>(width, "---"), " | ") + " |");
    return join(rows, "\n");
  }
  std::string html = "<table>\n";
  for (const Block& row : table.children) {
    html += "<tr>\n";
    for (const Block& cell : row.children) {
      const auto spans = (cell.columns > 1 ? fmt::format(" colspan=\"{}\"", cell.columns) : "") +
                         (cell.rows > 1 ? fmt::format(" rowspan=\"{}\"", cell.rows) : "");
      html += in_tags(cell.header ? "th" : "td", spans, cell.children);
    }
    html += "</tr>\n";
  }
  return html + "</table>";
}

std::string render_block(const Block& block) {
  switch (block.kind) {
    case Kind::paragraph:
      return spans_to_markdown(block.spans, Lines::many);
    case Kind::heading:
      return std::string(block.level, '#') + ' ' + spans_to_markdown(block.spans, Lines::one);
    case Kind::code:
      return fenced(block.spans[0].text, block.language);
    case Kind::math:
      return fenced(block.spans[0].text, "math");
    case Kind::rule:
      return "***";
    case Kind::quote:
      return prefixed(render(block.children), "> ", "> ");
    case Kind::list:
      return render_list(block);
    case Kind::table:
      return render_table(block);
    default:
      return render(block.children);
  }
}

std::string render(const Blocks& blocks, Spacing spacing) {
  std::string text;
  const Block* previous = nullptr;
  for (const Block& block : blocks) {
    if (previous != nullptr) {
      text += spacing == Spacing::tight ? "\n" : "\n\n";
      // Two lists that touch would be read as one.
      if (is_markdown_list(*previous) && is_markdown_list(block) &&
          previous->numbering == block.numbering) {
        text += "<!-- -->\n\n";
      }
    }
    text += render_block(block);
    previous = &block;
  }
  return text;
}

}  // namespace

std::string to_markdown(const Blocks& blocks) { return render(blocks) + '\n'; }

std::string markdown_text(std::string_view text) {
  return spans_to_markdown({plain(one_line(text))}, Lines::one);
}

}  // namespace homeroom::brief
