#include "brief/from_html.hpp"

#include "base/text.hpp"
#include "brief/dom.hpp"
#include "brief/equations.hpp"
#include "brief/flow.hpp"
#include "brief/html_attributes.hpp"

namespace homeroom::brief {
namespace {

using Kind = Block::Kind;

void convert(const Node& node, Flow& flow, const Look& outer);

Blocks blocks_in(const Node& element, const Look& look) {
  Flow flow;
  for (const Node& child : element.children()) convert(child, flow, look);
  return flow.finish();
}

Span image(const Node& element) {
  return {.kind = Span::Kind::image,
          .text = one_line(element.attribute_or_empty("alt")),
          .picture = {address_in(element, "src")}};
}

void add_media(const Node& element, std::string_view tag, Flow& flow, const Look& look) {
  std::string url = address_in(element, tag == "object" ? "data" : "src");
  const auto source = element.find([](const Node& node) { return node.tag() == "source"; });
  if (url.empty() && source) url = address_in(*source, "src");
  const std::string title = one_line(element.attribute_or_empty("title"));
  const std::string what = one_of(tag, {"video", "audio"}) ? std::string{tag} : "media";
  if (url.empty() && title.empty()) return;
  flow.add_text(" ", look);
  flow.add_span(plain(title.empty() ? "Embedded " + what : title), {look.styles, url});
  flow.add_text(" ", look);
}

void append_preformatted(const Node& node, std::string& code) {
  const std::string tag = node.tag();
  if (node.is_text()) {
    code += replace_all(node.text(), "\u00A0", " ");
  } else if (const auto latex = latex_of(node, tag)) {
    code += *latex;
  } else if (!is_not_content(node, tag) && !is_copy_of_equation(node)) {
    const auto start_line = [&] {
      if (is_block_tag(tag) && !code.empty() && !code.ends_with('\n')) code += '\n';
    };
    start_line();
    if (tag == "sup") code += '^';
    if (tag == "sub") code += '_';
    for (const Node& child : node.children()) append_preformatted(child, code);
    start_line();
    if (tag == "br") code += '\n';
    if (one_of(tag, {"td", "th"})) code += '\t';
  }
}

void add_code(const Node& pre, Flow& flow, const Look& look) {
  std::string code;
  append_preformatted(pre, code);
  code.erase(code.find_last_not_of(" \t\r\n") + 1);
  const std::string language = code_language(pre);
  if (!code.empty()) {
    flow.add_block({.kind = language == "math" ? Kind::math : Kind::code,
                    .spans = {plain(replace_all(code, "\r", "\n"))},
                    .language = language});
  }
  // A code block can hold neither links nor pictures, so they follow it.
  for (const Node& inside : pre.find_all([](const Node& node) {
         return (node.tag() == "a" && !address_in(node, "href").empty()) ||
                (node.attribute("src") && !latex_of(node, node.tag()));
       })) {
    convert(inside, flow, look);
    flow.end_paragraph();
  }
}

bool holds_only_lists(const Blocks& blocks) {
  return std::ranges::all_of(blocks, [](const Block& block) { return block.kind == Kind::list; });
}

void add_list(const Node& element, std::string_view tag, Flow& flow, const Look& look) {
  Block list{.kind = Kind::list,
             .numbering = tag == "ol" ? list_numbering(element) : '\0',
             .start = number_in(element, "start").value_or(1)};
  Flow strays;
  // Canvas's editor indents by putting a list straight into a list, or into an item with no marker.
  const auto keep_strays = [&] {
    for (Block& block : std::exchange(strays, {}).finish()) {
      if (list.children.empty()) {
        flow.add_block(std::move(block));
      } else {
        list.children.back().children.push_back(std::move(block));
      }
    }
  };
  const auto end_list = [&] {
    keep_strays();
    Blocks items = std::exchange(list.children, {});
    if (items.empty()) return;
    Block done = list;
    done.children = std::move(items);
    flow.add_block(std::move(done));
  };

  for (const Node& child : element.children()) {
    if (child.tag() != "li") {
      convert(child, strays, look);
      continue;
    }
    Blocks content = blocks_in(child, look_inside(child, "li", look));
    if (holds_only_lists(content) && (hides_marker(child) || (content.empty() && tag != "ol"))) {
      for (Block& block : content) strays.add_block(std::move(block));
      continue;
    }
    keep_strays();
    const auto value = number_in(child, "value");
    if (value && *value != list.start + std::ssize(list.children)) {
      end_list();
      list.start = *value;
    }
    list.children.push_back(
        {.kind = Kind::item, .children = std::move(content), .checked = checkbox_of(child)});
  }
  end_list();
}

void add_table(const Node& element, Flow& flow, const Look& look) {
  Block table{.kind = Kind::table};
  for (const Node& part :
       element.find_all([](const Node& node) { return one_of(node.tag(), {"tr", "caption"}); })) {
    if (part.tag() == "caption") {
      for (Block& block : blocks_in(part, look)) flow.add_block(std::move(block));
      continue;
    }
    Block row{.kind = Kind::row};
    for (const Node& cell : part.children()) {
      if (!one_of(cell.tag(), {"td", "th"})) continue;
      row.children.push_back({.kind = Kind::cell,
                              .children = blocks_in(cell, look_inside(cell, "td", look)),
                              .header = cell.tag() == "th",
                              .columns = std::clamp(number_in(cell, "colspan").value_or(1), 1, 50),
                              .rows = std::max(number_in(cell, "rowspan").value_or(1), 1)});
    }
    if (!row.children.empty()) table.children.push_back(std::move(row));
  }
  if (table.children.empty()) return;
  lay_out(table);  // refuses one past the limits before anything is made
  flow.add_block(std::move(table));
}

void add_heading(const Node& element, int level, Flow& flow, const Look& look) {
  for (Block& block : blocks_in(element, look)) {
    if (block.kind == Kind::paragraph) {
      block.kind = Kind::heading;
      block.level = level;
    }
    flow.add_block(std::move(block));
  }
}

void convert(const Node& node, Flow& flow, const Look& outer) {
  if (node.is_text()) return flow.add_text(node.text(), outer);
  const std::string tag = node.tag();
  if (const auto latex = latex_of(node, tag)) {
    if (!trim(*latex).empty())
      flow.add_span({.kind = Span::Kind::math, .text = one_line(*latex)}, outer);
    return;
  }
  if (is_not_content(node, tag) || is_copy_of_equation(node)) return;

  const Look look = look_inside(node, tag, outer);
  if (tag == "br") return flow.add_line_break();
  if (tag == "hr") return flow.add_block({.kind = Kind::rule});
  if (tag == "img") return flow.add_span(image(node), look);
  if (tag == "pre") return add_code(node, flow, look);
  if (tag == "table") return add_table(node, flow, look);
  if (tag == "ul" || tag == "ol") return add_list(node, tag, flow, look);
  if (tag.size() == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6') {
    return add_heading(node, tag[1] - '0', flow, look);
  }
  if (tag == "blockquote") {
    if (Blocks quoted = blocks_in(node, look); !quoted.empty()) {
      flow.add_block(container(Kind::quote, std::move(quoted)));
    }
    return;
  }
  if (one_of(tag, {"iframe", "video", "audio", "embed", "object"})) {
    add_media(node, tag, flow, look);
    if (tag == "iframe") return;
  }

  if (is_block_tag(tag)) flow.end_paragraph();
  if (tag == "q") flow.add_text("“", look);
  const auto children = node.children();
  for (const Node& child : children) convert(child, flow, look);
  if (children.empty() && look.url != outer.url) {
    flow.add_text(node.attribute("title").value_or(""), look);
  }
  if (tag == "q") flow.add_text("”", look);
  if (is_block_tag(tag)) flow.end_paragraph();
}

}  // namespace

Blocks from_html(std::string_view html) { return blocks_in(Dom{html}.root(), {}); }

}  // namespace homeroom::brief
