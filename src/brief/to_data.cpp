#include "brief/to_data.hpp"

#include "base/codec.hpp"

namespace homeroom::brief {
namespace {

Omittable<std::string> unless_empty(const std::string& text) {
  return text.empty() ? Omittable<std::string>{} : text;
}

SpanData data_of(const Span& span) {
  SpanData data{.kind = span.kind,
                .text = span.text,
                .link = unless_empty(span.link.url),
                .picture_url = unless_empty(span.picture.url),
                .picture_number = unless_empty(span.picture.file)};
  if (span.styles != 0) data.styles = std::vector<Style>{};
  for (unsigned bit = bold; bit <= monospace; bit *= 2) {
    if ((span.styles & bit) != 0) data.styles->push_back(static_cast<Style>(bit));
  }
  return data;
}

BlockData data_of(const Block& block) {
  using enum Block::Kind;
  BlockData data{.kind = block.kind, .language = unless_empty(block.language)};
  for (const Span& span : block.spans) data.spans.push_back(data_of(span));
  for (const Block& child : block.children) data.children.push_back(to_json(data_of(child)));
  if (block.kind == heading) data.level = block.level;
  if (block.numbering != 0) {
    data.numbering = std::string(1, block.numbering);
    data.start = block.start;
  }
  if (block.checked) data.checked = *block.checked;
  if (block.kind == cell) {
    data.header = block.header;
    data.columns = block.columns;
    data.rows = block.rows;
  }
  return data;
}

}  // namespace

std::vector<BlockData> to_data(const Blocks& blocks) {
  std::vector<BlockData> all;
  all.reserve(blocks.size());
  for (const Block& block : blocks) all.push_back(data_of(block));
  return all;
}

}  // namespace homeroom::brief
