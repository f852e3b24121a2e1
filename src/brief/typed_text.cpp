#include "brief/typed_text.hpp"

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "brief/dom.hpp"

namespace homeroom::brief {
namespace {

void add_as_typed(const Node& node, bool is_preformatted, std::string& text) {
  static const Pattern spacing{R"([ \t\r\n]+)"};
  const auto is_at_line_start = [&] { return text.empty() || text.ends_with('\n'); };
  if (node.is_text()) {
    std::string words = is_preformatted
                            ? node.text()
                            : spacing.replace(node.text(), [](const auto&) { return " "; });
    if (!is_preformatted && is_at_line_start() && words.starts_with(' ')) words.erase(0, 1);
    text += replace_all(words, "\u00A0", " ");
    return;
  }
  const std::string tag = node.tag();
  if (one_of(tag, {"script", "style"})) return;
  const bool is_block = one_of(
      tag, {"p", "div", "pre", "li", "tr", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"});
  if (tag == "br" || (is_block && !is_at_line_start())) text += '\n';
  for (const Node& child : node.children())
    add_as_typed(child, is_preformatted || tag == "pre", text);
  if (one_of(tag, {"td", "th"})) text += '\t';
  if (is_block && !is_at_line_start()) text += '\n';
}

}  // namespace

std::string typed_text(const std::string& html) {
  const Dom page{html};
  std::string text;
  add_as_typed(page.root(), false, text);
  return text;
}

}  // namespace homeroom::brief
