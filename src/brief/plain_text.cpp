#include "brief/plain_text.hpp"

#include "base/text.hpp"

namespace homeroom::brief {
namespace {

constexpr std::size_t lead_in_bytes = 200;

std::string prose_of(const Spans& spans) {
  std::string text;
  for (const Span& span : spans) {
    if (span.kind == Span::Kind::math) {
      text += "…";
    } else if (span.kind == Span::Kind::text && (span.styles & monospace) != 0) {
      text += '`' + span.text + '`';
    } else if (span.kind != Span::Kind::image) {
      text += replace_all(span.text, "\u00A0", " ");
    }
  }
  return text;
}

std::string ending_of(std::string_view text) {
  return std::string{text.substr(
      prefix_of_bytes(text, text.size() - std::min(text.size(), lead_in_bytes)).size())};
}

void collect(const Blocks& blocks, const std::string& lead_in, std::vector<TextBlock>& found) {
  std::string previous = lead_in;
  for (const Block& block : blocks) {
    if (block.kind == Block::Kind::code) {
      found.push_back({block.spans[0].text, true, previous});
    } else if (block.kind != Block::Kind::math && !block.spans.empty()) {
      found.push_back({prose_of(block.spans), false, lead_in});
      previous = ending_of(found.back().text);
    }
    collect(block.children, previous, found);
  }
}

}  // namespace

std::vector<TextBlock> text_blocks(const Blocks& blocks) {
  std::vector<TextBlock> found;
  collect(blocks, "", found);
  return found;
}

std::string summary(const Blocks& blocks, std::size_t characters) {
  std::string text;
  for (const TextBlock& passage : text_blocks(blocks)) {
    if (!passage.is_code && text.size() <= 4 * characters) text += passage.text + ' ';
  }
  return shorten(one_line(replace_all(text, "`", "")), characters);
}

}  // namespace homeroom::brief
