#include "documents/pdf_layout.hpp"

#include <cmath>
#include <map>
#include <set>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::documents {
namespace {

using pdf::has_words;
using pdf::Line;
using pdf::Page;
using pdf::TextBox;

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
    static const Pattern in_words{R"((?i)\bpage (\d+)( of \d+)?)"};
    const std::string text = " | " + in_words.replace(block.text(), [](const auto& match) {
      return std::string{match[1]};
    }) + " | ";
    return block.lines.size() == 1 && text.contains(" | " + std::to_string(number) + " | ") &&
           (block.top < 0.1 * page.height || block.top > 0.85 * page.height || text.size() < 12) &&
           (block.top < highest->top + 3 || block.top > lowest->top - 3) &&
           block.lines[0].size < 1.08 * body;
  });
  if (found == page.blocks.end()) return;
  std::erase_if(page.blocks, [&, top = found->top](const TextBox& block) {
    return block.lines.size() == 1 && std::abs(block.top - top) < 3 &&
           block.lines[0].size < 1.08 * body;
  });
}

// A page may draw its two columns' paragraphs side by side. Between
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
    return block.lines.size() == 1 && numbered.found_in(first) &&
                   (first.contains('.') || (block.lines[0].styles & brief::bold) != 0) &&
                   (!block.lines[0].marker || (block.lines[0].styles & brief::bold) != 0) &&
                   block.lines.front().size > 0.95 * body
               ? 1
               : 0;
  static const Pattern formula_or_sentence{R"([=∈≤≥|{]|[.,;]$|^[\p{Ll}(\[])"};
  return count <= 3 && has_words(first) && !first.starts_with("•") &&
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

// Takes the block's first lines for it.
void add_heading(TextBox& block, std::size_t count, std::int64_t number, Document& document) {
  std::string text;
  brief::Block heading{.kind = brief::Block::Kind::heading, .level = 2};
  for (std::size_t index = 0; index < count; ++index) {
    const Line& line = block.lines[index];
    text += replace_all(line.text, " | ", " ") + ' ';
    add_span(heading.spans, brief::plain(index > 0 ? " " : ""));
    if (line.marker)
      add_span(heading.spans, brief::plain(line.text.substr(0, line.text.find(' ') + 1)));
    for (const brief::Span& span : line.spans)
      add_span(heading.spans, {.text = replace_all(span.text, " | ", " "), .link = span.link});
  }
  block.lines.erase(block.lines.begin(), block.lines.begin() + static_cast<std::ptrdiff_t>(count));
  document.start_section(text, number);
  if (count > 0) document.pieces.push_back({std::move(heading)});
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
  add_heading(*title, largest > 0 ? (count <= 2 ? count : 1) : 0, number, document);
}

}  // namespace

std::vector<Document> read_layout(std::vector<Page> pages) {
  const double body = body_size(pages);
  for (std::size_t index = 0; index < pages.size(); ++index)
    remove_page_number(pages[index], index + 1, body);
  remove_running_text(pages, body);
  std::vector<Document> documents;
  for (Page& page : pages) {
    Document& document = documents.emplace_back();
    const auto number = std::ssize(documents);
    const bool is_slide = page.width > page.height;

    order_columns(page);
    if (is_slide) take_slide_title(page, number, document);
    for (std::size_t index = 0; index < page.blocks.size(); ++index) {
      TextBox& block = page.blocks[index];
      const std::size_t count = is_slide ? 0 : heading_lines(block, body);
      const bool is_title = number == 1 && document.sections.empty();
      if (count > 0 && (is_title || leads_to_text(page, index, count, body)))
        add_heading(block, count, number, document);
      if (block.lines.empty()) continue;
      document.add_paragraph(block.text(), number);
      document.pieces.push_back(block.piece());
    }
  }
  return documents;
}

}  // namespace homeroom::documents
