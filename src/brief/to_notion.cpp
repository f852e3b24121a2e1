#include "brief/to_notion.hpp"

#include "base/assets.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "brief/notion_text.hpp"

namespace homeroom::brief {
namespace {

using Kind = Block::Kind;

constexpr std::size_t most_row_bytes = 400'000;

// Each line of the asset is a name that Notion knows, then other names for it.
std::string notion_language(const std::string& language) {
  for (const auto line : lines(asset("notion/code_languages.txt"))) {
    const auto names = split(line, ",");
    if (std::ranges::count(names, language) > 0) return names.front();
  }
  return "plain text";
}

// A table cell takes text alone, so lists and paragraphs in one become lines.
void flatten(const Blocks& blocks, const std::string& indent, Spans& spans) {
  for (const Block& block : blocks) {
    if (&block != &blocks.front()) spans.push_back(plain("\n"));
    for (Span span : block.spans) {
      if (block.kind == Kind::code) span.styles |= monospace;
      if (block.kind == Kind::heading) span.styles |= bold;
      spans.push_back(std::move(span));
    }
    if (block.kind != Kind::list) {
      flatten(block.children, indent, spans);
      continue;
    }
    for (std::size_t index = 0; index < block.children.size(); ++index) {
      const std::string marker = block.numbering == 0 ? "•" : item_label(block, index) + '.';
      spans.push_back(plain((index > 0 ? "\n" : "") + indent + marker + ' '));
      flatten(block.children[index].children, indent + "    ", spans);
    }
  }
}

bool holds_table(const Block& block) {
  return std::ranges::any_of(block.children, [](const Block& child) {
    return child.kind == Kind::table || holds_table(child);
  });
}

class Renderer {
 public:
  explicit Renderer(const Uploads& uploads) : uploads_{uploads} {}

  json::array render(const Blocks& blocks) const {
    json::array out;
    for (const Block& block : blocks) add(block, out);
    return out;
  }

 private:
  void add(const Block& block, json::array& out) const {
    switch (block.kind) {
      case Kind::paragraph:
        return add_text("paragraph", block.spans, out);
      case Kind::heading:
        return add_text("heading_" + std::to_string(std::min(block.level, 3)), block.spans, out);
      case Kind::code:
        return add_code(block.spans[0].text, notion_language(block.language), out);
      case Kind::math:
        if (block.spans[0].text.size() > notion_equation_bytes) {
          return add_code(block.spans[0].text, "latex", out);
        }
        return void(out.push_back(notion_block("equation", {{"expression", block.spans[0].text}})));
      case Kind::rule:
        return void(out.push_back(notion_block("divider", {})));
      case Kind::list:
        return add_list(block, out);
      case Kind::table:
        return add_table(block, out);
      default:
        out.push_back(holder("quote", block.children));
    }
  }

  std::optional<json::value> picture(const Span& span) const {
    static const Pattern picture_address{
        R"((?i)^https://[^?#]*\.(png|jpe?g|gif|svg|tiff?|bmp|heic)([?#]|$))"};
    if (span.kind != Span::Kind::image) return std::nullopt;
    Span caption{.text = span.text, .link = span.link};
    if (caption.text.empty() && !span.link.empty()) caption.text = "Link";
    if (to_rich_text({caption}).size() > 1) return std::nullopt;
    if (const auto upload = uploads_.find(span.picture.file); upload != uploads_.end()) {
      return uploaded_block("image", upload->second, {caption});
    }
    if (!picture_address.found_in(span.picture.url) || !notion_accepts_link(span.picture.url)) {
      return std::nullopt;
    }
    return notion_block("image", {{"type", "external"},
                                  {"external", json::object{{"url", span.picture.url}}},
                                  {"caption", to_rich_text({caption}).front()}});
  }

  // Pictures are blocks in Notion, so one splits the paragraph that it is in.
  void add_text(const std::string& type, const Spans& spans, json::array& out) const {
    Spans run;
    const auto end_run = [&] {
      if (std::ranges::any_of(run, [](auto& span) {
            return span.kind == Span::Kind::image || !trim(span.text).empty();
          })) {
        for (auto& text : to_rich_text(run)) {
          out.push_back(notion_block(type, {{"rich_text", std::move(text)}}));
        }
      }
      run.clear();
    };
    for (const Span& span : spans) {
      if (auto block = picture(span)) {
        end_run();
        out.push_back(std::move(*block));
      } else {
        run.push_back(span);
      }
    }
    end_run();
    if (spans.empty()) out.push_back(notion_block(type, {{"rich_text", json::array{}}}));
  }

  static void add_code(const std::string& code, const std::string& language, json::array& out) {
    for (auto& text : to_rich_text({plain(code)})) {
      out.push_back(notion_block("code", {{"rich_text", std::move(text)}, {"language", language}}));
    }
  }

  // A list item or quote: its first paragraph is its own text, and the rest are its children.
  json::value holder(const std::string& type, const Blocks& content) const {
    json::array children = render(content);
    json::object body{{"rich_text", json::array{}}};
    if (!children.empty() && string_at(children.front(), "/type") == "paragraph") {
      body["rich_text"] = array_at(children.front(), "/paragraph/rich_text");
      children.erase(children.begin());
    }
    if (!children.empty()) body["children"] = std::move(children);
    return notion_block(type, std::move(body));
  }

  void add_list(const Block& list, json::array& out) const {
    // Notion numbers each run of items from 1. Other numbering goes into the text, so that
    // "part b" or "step 7" still names the right item.
    const bool after_numbers =
        !out.empty() && string_at(out.back(), "/type") == "numbered_list_item";
    const bool native =
        list.numbering == '1' && list.start == 1 && !after_numbers &&
        std::ranges::none_of(list.children, [](auto& item) { return item.checked.has_value(); });
    for (std::size_t index = 0; index < list.children.size(); ++index) {
      const Block& item = list.children[index];
      Blocks labelled;
      if (list.numbering != 0 && !native) {
        labelled = item.children;
        if (labelled.empty() || labelled[0].kind != Kind::paragraph)
          labelled.emplace(labelled.begin());
        labelled[0].spans.insert(labelled[0].spans.begin(), plain(item_label(list, index) + ". "));
      }
      const char* type = item.checked ? "to_do"
                         : native     ? "numbered_list_item"
                                      : "bulleted_list_item";
      out.push_back(holder(type, labelled.empty() ? item.children : labelled));
      if (item.checked) out.back().at(type).as_object()["checked"] = *item.checked;
    }
  }

  // Empty if a cell or a row is more than Notion's tables can hold.
  std::optional<json::array> table_rows(const Grid& grid, json::array& pictures) const {
    json::array rows;
    for (const auto& places : grid) {
      json::array cells;
      for (const Block* cell : places) {
        Spans spans;
        if (cell != nullptr) flatten(cell->children, "", spans);
        auto text = to_rich_text(spans);
        if (text.size() > 1) return std::nullopt;
        cells.push_back(std::move(text.front()));
        for (const Span& span : spans) {
          if (auto block = picture(span)) pictures.push_back(std::move(*block));
        }
      }
      rows.push_back(notion_block("table_row", {{"cells", std::move(cells)}}));
      if (compact_json(rows.back()).size() > most_row_bytes) return std::nullopt;
    }
    return rows;
  }

  void add_table(const Block& table, json::array& out) const {
    const Grid grid = lay_out(table);
    json::array pictures;
    if (auto rows = holds_table(table) ? std::nullopt : table_rows(grid, pictures)) {
      out.push_back(notion_block("table", {{"table_width", grid.front().size()},
                                           {"has_column_header", has_header_row(table)},
                                           {"has_row_header", false},
                                           {"children", std::move(*rows)}}));
      out.insert(out.end(), pictures.begin(), pictures.end());
      return;
    }
    // Such a table lays out a page. Its cells follow one another, a quote for each.
    for (const Block& row : table.children) {
      for (const Block& cell : row.children) {
        if (!cell.children.empty()) add(cell, out);
      }
    }
  }

  const Uploads& uploads_;
};

}  // namespace

json::value notion_block(const std::string& type, json::object body) {
  json::object block{{"type", type}};
  block[type] = std::move(body);
  return block;
}

json::value uploaded_block(const std::string& type, const std::string& upload_id,
                           const Spans& caption) {
  return notion_block(type, {{"type", "file_upload"},
                             {"file_upload", json::object{{"id", upload_id}}},
                             {"caption", to_rich_text(caption).front()}});
}

json::array to_notion(const Blocks& blocks, const Uploads& uploads) {
  return Renderer{uploads}.render(blocks);
}

}  // namespace homeroom::brief
