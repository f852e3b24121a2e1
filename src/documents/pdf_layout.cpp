#include "documents/pdf_layout.hpp"

#include <cmath>
#include <map>
#include <set>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::documents {
namespace {

struct Line {
  std::string text;
  double right = 0;
  double size = 0;        // of its smallest word, since code and symbols have taller boxes
  bool has_word = false;  // or only numbers and single letters, which may be subscripts
};

struct TextBox {
  double left, top, width, height;
  std::vector<Line> lines;

  std::string text() const;
};

struct Page {
  double width, height;
  std::vector<TextBox> blocks;
};

// A line that reaches the right edge was wrapped; any other was ended, as in code or a list.
std::string TextBox::text() const {
  static const Pattern item{R"(^([•◦▪●■►–*-]|\(?\d{1,2}[.)]) )"};
  std::string all;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string& line = lines[index].text;
    if (index > 0) {
      const Line& above = lines[index - 1];
      const bool was_wrapped =
          above.right > left + (0.85 * width) && width > 15 * above.size && !item.found_in(line);
      const bool was_split = was_wrapped && all.ends_with('-') && all.size() > 2 &&
                             std::islower(static_cast<unsigned char>(all[all.size() - 2])) != 0 &&
                             std::islower(static_cast<unsigned char>(line.front())) != 0;
      if (was_split) {
        const bool is_compound = line.substr(0, line.find(' ')).find('-') < 4;  // out-of-order
        if (!is_compound) all.pop_back();
      } else {
        all += was_wrapped ? ' ' : '\n';
      }
    }
    all += line;
  }
  return all;
}

bool has_words(std::string_view text) {
  static const Pattern word{R"(\pL{3}|\p{Han})"};
  return word.found_in(text);
}

std::string without_ligatures(std::string_view word) {
  static const Pattern ligature{R"([\x{FB00}-\x{FB06}])"};
  return word.contains("\xEF\xAC")
             ? ligature.replace(word, [](const auto& match) { return fold(match[0]); })
             : std::string{word};
}

// The columns are: level, page, three numbers, word, left, top, width, height, confidence, text.
std::vector<Page> parse(std::string_view table) {
  std::vector<Page> pages;
  for (const auto row : lines(table)) {
    const auto cells = split(row, "\t");
    if (cells.size() < 12) continue;
    const auto number = [&](std::size_t column) {
      const double value = parse_number<double>(cells[column]).value_or(0);
      return std::isfinite(value) ? value : 0;
    };
    if (cells[0] == "1") pages.push_back({number(8), number(9), {}});
    if (pages.empty()) continue;
    auto& blocks = pages.back().blocks;
    if (cells[0] == "3") blocks.push_back({number(6), number(7), number(8), number(9), {}});
    if (blocks.empty()) continue;
    if (cells[0] == "4") blocks.back().lines.push_back({.right = number(6) + number(8)});
    const std::string word = cells[0] == "5" ? one_line(without_ligatures(cells[11])) : "";
    if (word.empty() || blocks.back().lines.empty()) continue;
    Line& line = blocks.back().lines.back();
    line.text.append(line.text.empty() ? "" : " ").append(word);
    const bool is_word = has_words(word);
    if (is_word || !line.has_word)
      line.size = line.has_word ? std::min(line.size, number(9)) : number(9);
    line.has_word |= is_word;
  }
  for (Page& page : pages) {
    for (TextBox& block : page.blocks)
      std::erase_if(block.lines, [](const Line& line) { return line.text.empty(); });
    std::erase_if(page.blocks, [](const TextBox& block) { return block.lines.empty(); });
  }
  return pages;
}

double body_size(const std::vector<Page>& pages) {
  std::map<double, std::size_t> letters{{0, 0}};
  for (const Page& page : pages) {
    for (const TextBox& block : page.blocks) {
      for (const Line& line : block.lines)
        letters[std::round(line.size * 4) / 4] += line.text.size();
    }
  }
  return std::ranges::max_element(letters, {}, [](const auto& each) { return each.second; })->first;
}

// Small print near the top or bottom that most pages share, but for its numbers.
void remove_running_text(std::vector<Page>& pages, double body) {
  static const Pattern digits{R"(\d+)"};
  const auto key_of = [&](const Page& page, const TextBox& block) -> std::optional<std::string> {
    const bool is_in_margin =
        block.top + block.height < 0.1 * page.height || block.top > 0.88 * page.height;
    if (!is_in_margin || block.lines.size() > 2 || block.lines.front().size > 1.05 * body)
      return std::nullopt;
    return digits.replace(block.text(), [](const auto&) { return "0"; });
  };
  std::map<std::string, std::size_t> uses;
  for (const Page& page : pages) {
    std::set<std::optional<std::string>> keys;
    for (const TextBox& block : page.blocks) keys.insert(key_of(page, block));
    for (const auto& key : keys) uses[key.value_or("")] += key ? 1 : 0;
  }
  for (Page& page : pages) {
    std::erase_if(page.blocks, [&](const TextBox& block) {
      const auto key = key_of(page, block);
      return key &&
             uses[*key] >= std::max<std::size_t>(3, 2 * pages.size() / 5) - (*key == "0" ? 1 : 0);
    });
  }
}

// With whatever else is on its line, such as the title of the chapter.
void remove_page_number(Page& page, std::size_t number, double body) {
  const auto [highest, lowest] = std::ranges::minmax_element(page.blocks, {}, &TextBox::top);
  const auto found = std::ranges::find_if(page.blocks, [&](const TextBox& block) {
    return block.text() == std::to_string(number) &&
           (block.top < highest->top + 3 || block.top > lowest->top - 3) &&
           block.lines[0].size < 1.08 * body;
  });
  if (found == page.blocks.end()) return;
  std::erase_if(page.blocks, [&, top = found->top](const TextBox& block) {
    return block.lines.size() == 1 && std::abs(block.top - top) < 3 &&
           block.lines[0].size < 1.08 * body;
  });
}

// pdftotext reads across a page whose two columns have their paragraphs side by side. Between
// blocks that span the page, left comes before right.
void order_columns(Page& page) {
  const double middle = page.width / 2;
  const double slack = page.width / 50;
  const auto side_of = [&](const TextBox& block) {
    return block.left + block.width < middle + slack ? 0 : block.left > middle - slack ? 1 : 2;
  };
  const auto is_column = [&](const TextBox& block, int side) {
    return side_of(block) == side && block.lines.size() >= 2 && block.width > page.width / 4;
  };
  if (std::ranges::none_of(page.blocks, [&](const TextBox& each) { return is_column(each, 0); }) ||
      std::ranges::none_of(page.blocks, [&](const TextBox& each) { return is_column(each, 1); }))
    return;
  std::set<double> dividers;
  for (const TextBox& block : page.blocks) {
    if (side_of(block) == 2) dividers.insert(block.top);
  }
  std::multimap<std::pair<double, int>, TextBox> ordered;
  for (TextBox& block : page.blocks) {
    const auto next = dividers.lower_bound(block.top);
    ordered.emplace(std::pair{next == dividers.end() ? HUGE_VAL : *next, side_of(block)},
                    std::move(block));
  }
  std::ranges::transform(ordered, page.blocks.begin(),
                         [](auto& each) { return std::move(each.second); });
}

// How many of the block's first lines are a heading.
std::size_t heading_lines(const TextBox& block, double body) {
  static const Pattern numbered{R"(^\d{1,2}(\.\d{1,2})*\.? \p{Lu}\pL+[^.,;=]{0,70}$)"};
  const auto first_small =
      std::ranges::find_if(block.lines, [&](const Line& line) { return line.size < 1.08 * body; });
  const std::size_t count = first_small - block.lines.begin();
  const std::string& first = block.lines.front().text;
  if (count == 0)
    return block.lines.size() == 1 && numbered.found_in(first) && first.contains('.') &&
                   block.lines.front().size > 0.95 * body
               ? 1
               : 0;
  static const Pattern formula_or_sentence{R"([=∈≤≥|{]|[.,;]$|^[\p{Ll}(\[])"};
  return count <= 3 && has_words(first) &&
                 !formula_or_sentence.found_in(count == 1 ? first
                                                          : first.substr(0, first.size() - 1))
             ? count
             : 0;
}

// Large words in a chart or a table lead to no running text, or only to its caption.
bool leads_to_text(const Page& page, std::size_t index, std::size_t lines_in_heading, double body) {
  static const Pattern caption{R"(^(Fig|Table)\S* \d)"};
  for (std::size_t skipped = lines_in_heading; index < page.blocks.size();) {
    const TextBox& block = page.blocks[index++];
    if (skipped < block.lines.size())
      return (block.lines[skipped].text.size() >= 25 || page.blocks.size() < 12) &&
             !caption.found_in(block.lines[skipped].text);
    skipped = index < page.blocks.size() ? heading_lines(page.blocks[index], body) : 0;
  }
  return false;
}

// A section's number is often a block of its own.
void join_numbers(Page& page) {
  static const Pattern number{R"(\d{1,2}(\.\d{1,2})*\.?)"};
  for (std::size_t index = 0; index + 1 < page.blocks.size(); ++index) {
    TextBox& first = page.blocks[index];
    TextBox& second = page.blocks[index + 1];
    if (first.lines.size() != 1 || !number.matches(first.lines[0].text) ||
        std::abs(first.top - second.top) > 3)
      continue;
    second.lines.front().text.insert(0, first.lines[0].text + ' ');
    first.lines.clear();
  }
  std::erase_if(page.blocks, [](const TextBox& block) { return block.lines.empty(); });
}

std::string take_lines(TextBox& block, std::size_t count) {
  std::string text;
  for (std::size_t index = 0; index < count; ++index) text += block.lines[index].text + ' ';
  block.lines.erase(block.lines.begin(), block.lines.begin() + static_cast<std::ptrdiff_t>(count));
  return text;
}

// The largest text near the top; or anywhere, on a slide that holds little else.
void take_slide_title(Page& page, std::int64_t number, Document& document) {
  const auto size_as_title = [&](const TextBox& block) {
    return block.lines[0].has_word && (block.top < page.height / 4 || page.blocks.size() <= 4)
               ? block.lines[0].size
               : 0;
  };
  double largest = 0;
  for (const TextBox& block : page.blocks) largest = std::max(largest, size_as_title(block));
  const auto title = std::ranges::min_element(page.blocks, {}, [&](const TextBox& block) {
    return std::pair{size_as_title(block) < 0.85 * largest, block.top};
  });
  if (title == page.blocks.end()) return;
  const double size = title->lines[0].size;
  const auto end =
      std::ranges::find_if(title->lines, [&](const Line& line) { return line.size < 0.95 * size; });
  const std::size_t count = end - title->lines.begin();
  document.start_section(largest > 0 ? take_lines(*title, count <= 2 ? count : 1) : "", number);
}

}  // namespace

std::vector<Document> read_layout(std::string_view table) {
  std::vector<Page> pages = parse(table);
  const double body = body_size(pages);
  for (std::size_t index = 0; index < pages.size(); ++index)
    remove_page_number(pages[index], index + 1, body);
  remove_running_text(pages, body);
  std::vector<Document> documents;
  for (Page& page : pages) {
    Document& document = documents.emplace_back();
    const auto number = std::ssize(documents);
    const bool is_slide = page.width > page.height;
    join_numbers(page);
    order_columns(page);
    if (is_slide) take_slide_title(page, number, document);
    for (std::size_t index = 0; index < page.blocks.size(); ++index) {
      TextBox& block = page.blocks[index];
      const std::size_t count = is_slide ? 0 : heading_lines(block, body);
      const bool is_title = number == 1 && document.sections.empty();
      if (count > 0 && (is_title || leads_to_text(page, index, count, body)))
        document.start_section(take_lines(block, count), number);
      document.add_paragraph(block.text(), number);
    }
  }
  return documents;
}

}  // namespace homeroom::documents
