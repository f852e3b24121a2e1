#include "documents/pdf_boxes.hpp"

#include <cmath>
#include <map>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "documents/pdf_formulas.hpp"

namespace homeroom::documents::pdf {
namespace {

struct Dot {
  double left, middle;
};

struct RawPage {
  Page page;
  Words words;
  std::vector<Words> lines;
  std::vector<Dot> dots;
  std::vector<Rule> rules;
};

bool is_code(unsigned styles) { return (styles & brief::monospace) != 0; }

std::string without_ligatures(std::string_view word) {
  static const Pattern ligature{R"([\x{FB00}-\x{FB06}])"};
  return word.contains("\xEF\xAC")
             ? ligature.replace(word, [](const auto& match) { return fold(match[0]); })
             : std::string{word};
}

bool is_on_line(const Words& line, const Word& word) {
  const double size = std::max(word.size, line.front().size);
  return word.left > line.back().left - size &&
         std::min(std::abs(word.baseline - line.front().baseline),
                  std::abs(word.baseline - line.back().baseline)) < 0.6 * size;
}

std::vector<RawPage> parse(std::string_view rows) {
  std::vector<RawPage> pages;
  for (const auto row : lines(rows)) {
    const auto cells = split(row, "\t");
    const auto number = [&](std::size_t column) {
      const double value = parse_number<double>(cells[column]).value_or(0);
      return std::isfinite(value) ? value : 0;
    };
    if (cells.size() == 4 && cells[0] == "page")
      pages.push_back({{number(1), number(2), cells[3] == "picture", cells[3] == "blank"}});
    if (pages.empty()) continue;
    if (cells.size() == 3 && pages.back().dots.size() < 200)
      pages.back().dots.push_back({number(1), number(2)});
    if (cells.size() == 4 && cells[0] == "rule")
      pages.back().rules.push_back({number(1), number(2), number(3)});
    if (cells.size() != 8) continue;
    const auto url = cells[6].size() > 1 ? Url::parse(cells[6].substr(1)) : std::nullopt;
    const auto has = [&](char letter, unsigned style) {
      return cells[5].contains(letter) ? style : 0;
    };
    Word word{
        number(1),
        number(2),
        number(3),
        std::max(number(4), 1.0),
        cells[5].contains('s'),
        {.text = one_line(without_ligatures(cells[7])),
         .styles = has('b', brief::bold) | has('i', brief::italic) | has('m', brief::monospace),
         .link = {url ? url->text : ""}}};
    if (!word.span.text.empty()) pages.back().words.push_back(std::move(word));
  }
  return pages;
}

std::vector<Words> lines_of(Words words) {
  std::vector<Words> lines;
  for (Word& word : words) {
    if (lines.empty() || !is_on_line(lines.back(), word)) lines.emplace_back();
    lines.back().push_back(std::move(word));
  }
  return lines;
}

std::optional<Marker> marker_in(const Word& word) {
  // Word's second level is the letter o in Courier.
  return word.span.text == "o" && is_code(word.span.styles) ? Marker{} : marker_of(word.span.text);
}

// Some programs draw a page's markers apart from their items.
void join_markers(RawPage& page) {
  constexpr std::size_t most_lines = 1000;
  for (Words& lone : page.lines) {
    if (lone.size() != 1 || !marker_in(lone[0]) || page.lines.size() > most_lines) continue;
    const auto item = std::ranges::find_if(page.lines, [&](const Words& line) {
      return !line.empty() && line[0].left > lone[0].right &&
             line[0].left < lone[0].right + (4 * line[0].size) &&
             std::abs(line[0].baseline - lone[0].baseline) < line[0].size / 2;
    });
    if (item == page.lines.end()) continue;
    item->front().follows_space = true;
    item->insert(item->begin(), std::exchange(lone, {})[0]);
  }
  std::erase_if(page.lines, [](const Words& line) { return line.empty(); });
  for (Words& line : page.lines) {
    Word& first = line.front();
    const auto dot = std::ranges::find_if(page.dots, [&](const Dot& each) {
      return each.left < first.left - 4 && each.left > first.left - (2 * first.size) &&
             std::abs(each.middle - (first.baseline - (first.size / 3))) < first.size / 4;
    });
    if (dot == page.dots.end()) continue;
    first.follows_space = true;
    line.insert(line.begin(),
                {dot->left, dot->left + 3, first.baseline, first.size, false, brief::plain("•")});
  }
}

// What stands between two words of a line: cells of a table are far apart.
std::string gap_between(const Word& before, const Word& word, bool is_all_code) {
  const double gap = word.left - before.right;
  if (is_all_code && gap > word.size) {
    std::string spaces(
        static_cast<std::size_t>(std::lround(std::min(gap / (0.6 * word.size), 80.0))), ' ');
    return spaces;
  }
  if (gap > 2.5 * word.size) return " | ";
  return word.is_apart_from(before) ? " " : "";
}

Line line_of(const Words& words) {
  Line line{.left = words[0].left, .baseline = words[0].baseline, .styles = ~0U};
  if (words.size() > 1 && (words[1].follows_space || words[1].left > words[0].right + 1) &&
      !(is_code(words[0].span.styles) && is_code(words[1].span.styles)))
    line.marker = marker_in(words[0]);
  const std::size_t first = line.marker ? 1 : 0;
  if (line.marker) line.text = (line.marker->numbering == 0 ? "•" : words[0].span.text) + ' ';
  line.text_left = words[first].left;
  for (std::size_t index = first; index < words.size(); ++index)
    line.styles &= words[index].span.styles;
  for (std::size_t index = first; index < words.size(); ++index) {
    const Word& word = words[index];
    if (index > first) {
      const brief::Span& before = words[index - 1].span;
      const std::string gap = gap_between(words[index - 1], word, is_code(line.styles));
      line.text += gap;
      add_span(line.spans, {.text = gap,
                            .styles = before.styles & word.span.styles,
                            .link = before.link == word.span.link ? before.link : brief::Target{}});
    }
    line.text += word.span.text;
    add_span(line.spans, word.span);
    line.right = std::max(line.right, word.right);
    const bool is_word = has_words(word.span.text);
    if (is_word && !line.has_word) line.baseline = word.baseline;
    if (is_word || !line.has_word)
      line.size = line.has_word ? std::min(line.size, word.size) : word.size;
    line.has_word |= is_word;
  }
  return line;
}

// The commonest distance between lines, in sizes of their font.
double usual_spacing(const std::vector<std::vector<Line>>& pages) {
  std::map<double, int> counts{{1.2, 2}};
  for (const auto& lines : pages) {
    for (std::size_t index = 1; index < lines.size(); ++index) {
      const double spacing =
          (lines[index].baseline - lines[index - 1].baseline) / lines[index].size;
      // Only a long line that ends no sentence is sure to be inside a paragraph.
      if (spacing > 0.9 && spacing < 2.6 && lines[index - 1].text.size() > 40 &&
          !lines[index - 1].text.ends_with('.') && !lines[index].marker)
        ++counts[std::round(spacing * 20) / 20];
    }
  }
  return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
}

bool goes_on(const TextBox& box, const Line& line, double spacing) {
  const Line& above = box.lines.back();
  const double drop = line.baseline - above.baseline;
  if (drop <= 0 || line.left > box.left + box.width || line.right < box.left) return false;
  const bool was_full =
      above.right > std::max(box.left + box.width, line.right) - (6 * line.size) &&
      above.text.size() > 40;
  if (is_code(above.styles) && is_code(line.styles) && !line.marker && !box.lines[0].marker)
    return drop < 3.5 * line.size;
  if (drop > 1.2 * spacing * std::max(line.size, above.size)) return false;
  if (line.marker) return false;
  if (above.has_word && line.has_word && std::abs(above.size - line.size) > 0.15 * line.size &&
      !was_full)
    return false;
  if (!was_full && ((above.styles ^ line.styles) & (brief::monospace | brief::bold)) != 0)
    return false;
  if (box.lines[0].marker)
    return line.left > box.lines[0].left + 2 || (was_full && !above.text.ends_with('.'));
  // An indented first line starts a paragraph.
  return line.left < above.left + (0.8 * line.size) || !above.text.ends_with('.');
}

enum class Joint { new_line, space, nothing, without_hyphen };

// A line that reaches the right edge was wrapped; any other was ended, as in code or a list.
Joint joint_between(const TextBox& box, const Line& above, const Line& line) {
  const double next_word =
      line.size * 0.55 * static_cast<double>(std::min(line.text.find(' '), line.text.size()));
  const bool was_wrapped =
      above.right + next_word > box.left + (0.9 * box.width) && box.width > 15 * above.size;
  if (!was_wrapped || (is_code(above.styles) && is_code(line.styles)) ||
      above.text.contains(" | ") || line.text.contains(" | ") ||
      (!above.has_word && !line.has_word))
    return Joint::new_line;
  const std::string_view last = std::string_view{above.text}.substr(above.text.rfind(' ') + 1);
  if (last.contains("://") && (last.ends_with('/') || last.ends_with('-') || last.ends_with('_')) &&
      above.spans.back().link == line.spans.front().link)
    return Joint::nothing;
  const bool was_split = last.ends_with('-') && last.size() > 2 &&
                         std::islower(static_cast<unsigned char>(last[last.size() - 2])) != 0 &&
                         std::islower(static_cast<unsigned char>(line.text.front())) != 0;
  if (!was_split) return Joint::space;
  const bool is_compound = line.text.substr(0, line.text.find(' ')).find('-') < 4;  // out-of-order
  return is_compound ? Joint::nothing : Joint::without_hyphen;
}

}  // namespace

bool has_words(std::string_view text) {
  static const Pattern word{R"(\pL{3}|\p{Han})"};
  return word.found_in(text);
}

std::string TextBox::text() const {
  std::string all;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Joint joint =
        index > 0 ? joint_between(*this, lines[index - 1], lines[index]) : Joint::nothing;
    if (joint == Joint::without_hyphen) all.pop_back();
    all.append(joint == Joint::space      ? " "
               : joint == Joint::new_line ? "\n"
                                          : "")
        .append(lines[index].text);
  }
  return all;
}

Piece TextBox::piece() const {
  Piece piece{{}, lines.at(0).marker ? lines[0].left : left, lines[0].marker};
  if (!piece.marker && std::ranges::all_of(lines, is_code, &Line::styles) &&
      lines[0].spans[0].link.empty()) {
    std::vector<std::string> code;
    code.reserve(lines.size());
    for (const Line& line : lines)
      code.push_back(std::string(static_cast<std::size_t>(std::lround(std::clamp(
                                     (line.left - left) / (0.55 * line.size), 0.0, 80.0))),
                                 ' ') +
                     line.text);
    piece.block = {.kind = brief::Block::Kind::code, .spans = {brief::plain(join(code, "\n"))}};
    return piece;
  }
  brief::Spans& spans = piece.block.spans;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Joint joint =
        index > 0 ? joint_between(*this, lines[index - 1], lines[index]) : Joint::nothing;
    if (joint == Joint::without_hyphen) spans.back().text.pop_back();
    if (joint == Joint::new_line)
      add_span(spans, {.kind = brief::Span::Kind::line_break, .text = "\n"});
    const brief::Span& next = lines[index].spans.front();
    if (joint == Joint::space)
      add_span(spans, {.text = " ",
                       .styles = spans.back().styles & next.styles,
                       .link = spans.back().link == next.link ? next.link : brief::Target{}});
    for (const brief::Span& span : lines[index].spans) add_span(spans, span);
  }
  return piece;
}

std::vector<Page> read_boxes(std::string_view rows) {
  std::vector<Page> pages;
  std::vector<std::vector<Line>> lines;
  for (RawPage& raw : parse(rows)) {
    join_formulas(raw.words, raw.rules);
    raw.lines = lines_of(std::move(raw.words));
    join_markers(raw);
    pages.push_back(raw.page);
    std::ranges::transform(raw.lines, std::back_inserter(lines.emplace_back()), line_of);
    raw.lines = {};
  }
  const double spacing = usual_spacing(lines);
  for (std::size_t index = 0; index < pages.size(); ++index) {
    std::vector<TextBox>& boxes = pages[index].blocks;
    for (Line& line : lines[index]) {
      if (boxes.empty() || !goes_on(boxes.back(), line, spacing))
        boxes.push_back({line.left, line.baseline - line.size, 0, 0, {}});
      TextBox& box = boxes.back();
      box.width = std::max(box.left + box.width, line.right) - std::min(box.left, line.left);
      box.left = std::min(box.left, line.left);
      box.height = line.baseline - box.top;
      box.lines.push_back(std::move(line));
    }
  }
  return pages;
}

}  // namespace homeroom::documents::pdf
