#include "documents/docx_pieces.hpp"

#include <map>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "documents/office_math.hpp"

namespace homeroom::documents {
namespace {

using brief::Block;
using Node = pugi::xml_node;

std::string value_of(Node property) { return property.attribute("w:val").value(); }

class PieceReader {
 public:
  PieceReader(OfficePackage& package, const std::set<std::string>& heading_styles)
      : related_{package.relations(package.main_part())}, heading_styles_{heading_styles} {
    for (const Node style : package.part(related_["styles"]).children("style"))
      styles_[style.attribute("w:styleId").value()] = style;
    const Node numbering = package.part(related_["numbering"]);
    std::map<std::string, Node> kinds;
    for (const Node kind : numbering.children("abstractNum"))
      kinds[kind.attribute("w:abstractNumId").value()] = kind;
    for (const Node list : numbering.children("num"))
      lists_[list.attribute("w:numId").value()] = kinds[value_of(list.child("abstractNumId"))];
  }

  std::vector<Piece> read(Node root, int depth = 0) {
    std::vector<Piece> pieces;
    walk(root, [&](Node node, std::string_view name) {
      if (name == "p") add_paragraph(node, pieces);
      const bool is_table = name == "tbl" && depth < 3;
      if (is_table) add_table(node, depth, pieces);
      return name != "p" && !is_table && name != "del";
    });
    return pieces;
  }

 private:
  void add_table(Node table, int depth, std::vector<Piece>& pieces) {
    Block whole{.kind = Block::Kind::table};
    for (const Node row : table.children("tr")) {
      brief::Blocks cells;
      walk(row, [&](Node cell, std::string_view name) {
        if (name != "tc") return true;
        cells.push_back(
            {.kind = Block::Kind::cell,
             .children = nested(read(cell, depth + 1)),
             .columns = std::clamp(
                 cell.child("tcPr").child("gridSpan").attribute("w:val").as_int(1), 1, 63)});
        return false;
      });
      if (!cells.empty())
        whole.children.push_back(brief::container(Block::Kind::row, std::move(cells)));
    }
    if (!whole.children.empty()) pieces.push_back({std::move(whole)});
  }

  unsigned styles_of(Node run, Node paragraph_style) {
    static const Pattern fixed_width{"(?i)courier|consol|menlo|monaco|mono\\b|\\bcode\\b"};
    unsigned styles = 0;
    for (const Node format :
         {paragraph_style.child("rPr"),
          styles_[value_of(run.child("rPr").child("rStyle"))].child("rPr"), run.child("rPr")}) {
      if (is_switched_on(format.child("b"))) styles |= brief::bold;
      if (is_switched_on(format.child("i"))) styles |= brief::italic;
      if (is_switched_on(format.child("strike"))) styles |= brief::strikethrough;
      if (fixed_width.found_in(format.child("rFonts").attribute("w:ascii").value()))
        styles |= brief::monospace;
      if (value_of(format.child("vertAlign")) == "superscript") styles |= brief::superscript;
      if (value_of(format.child("vertAlign")) == "subscript") styles |= brief::subscript;
    }
    return styles;
  }

  brief::Spans spans_of(Node paragraph, Node style) {
    static const Pattern link_field{R"re(HYPERLINK +"([^"]+)")re"};
    brief::Spans spans;
    std::string field;  // the instruction of the one that is open
    walk(paragraph, [&](Node node, std::string_view name) {
      if (name == "oMath") add_span(spans, {.kind = brief::Span::Kind::math, .text = tex_of(node)});
      if (name == "drawing" || name == "pict")
        add_span(spans, brief::plain(text_in(node).empty() ? "[Picture]"
                                                           : ' ' + one_line(text_in(node)) + ' '));
      if (name == "instrText") field += node.text().get();
      if (name == "fldChar" && std::string_view{node.attribute("w:fldCharType").value()} == "end")
        field.clear();
      if (name == "br" || name == "cr")
        add_span(spans, {.kind = brief::Span::Kind::line_break, .text = "\n"});
      if (one_of(name, {"t", "tab", "noBreakHyphen"})) {
        const auto in_field = link_field.find(field);
        const auto url =
            Url::parse(in_field ? std::string{(*in_field)[1]}
                                : related_[node.parent().parent().attribute("r:id").value()]);
        add_span(spans, {.text = name == "t"     ? printable(node.text().get())
                                 : name == "tab" ? "    "
                                                 : "-",
                         .styles = styles_of(node.parent(), style),
                         .link = {url ? url->text : ""}});
      }
      return !one_of(name, {"del", "moveFrom", "pPr", "oMath", "drawing", "pict"}) &&
             !is_switched_on(node.child("rPr").child("vanish"));
    });
    return spans;
  }

  Marker next_marker(const std::string& list, int level) {
    static const std::map<std::string, char> numberings{{"decimal", '1'},
                                                        {"lowerLetter", 'a'},
                                                        {"upperLetter", 'A'},
                                                        {"lowerRoman", 'i'},
                                                        {"upperRoman", 'I'}};
    const Node format =
        lists_[list].find_child_by_attribute("lvl", "w:ilvl", std::to_string(level).c_str());
    std::vector<int>& counts = counts_[list];
    counts.resize(level + 1);
    const auto numbering = numberings.find(value_of(format.child("numFmt")));
    return {
        numbering != numberings.end() ? numbering->second : '\0',
        std::clamp(format.child("start").attribute("w:val").as_int(1), 1, 9999) + counts[level]++};
  }

  void add_paragraph(Node paragraph, std::vector<Piece>& pieces) {
    constexpr double points_a_level = 36;
    const Node format = paragraph.child("pPr");
    const std::string style_id = value_of(format.child("pStyle"));
    const Node style = styles_[style_id];
    Piece piece{brief::paragraph(spans_of(paragraph, style))};
    std::string text;
    for (const brief::Span& span : piece.block.spans) text += span.text;
    if (trim(text).empty()) return;
    const Node numbering =
        format.child("numPr") ? format.child("numPr") : style.child("pPr").child("numPr");
    // Word indents a list's text by a level, and its marker by less.
    piece.indent = format.child("ind").attribute("w:left").as_double() / 20;
    if (heading_styles_.contains(style_id)) {
      piece.block = brief::heading(
          std::isdigit(style_id.back()) != 0 ? std::clamp(style_id.back() - '0' + 1, 2, 6) : 2,
          one_line(text));
    } else if (const std::string list = value_of(numbering.child("numId"));
               !one_of(list, {"", "0"})) {
      const int level = std::clamp(numbering.child("ilvl").attribute("w:val").as_int(), 0, 8);
      piece.marker = next_marker(list, level);
      piece.indent = (level + 0.5) * points_a_level;
    } else if (std::ranges::all_of(piece.block.spans, [](const brief::Span& span) {
                 return (span.styles & brief::monospace) != 0 || trim(span.text).empty();
               })) {
      if (!pieces.empty() && pieces.back().block.kind == Block::Kind::code) {
        pieces.back().block.spans[0].text += '\n' + text;
        return;
      }
      piece.block = {.kind = Block::Kind::code, .spans = {brief::plain(text)}};
    }
    pieces.push_back(std::move(piece));
  }

  std::map<std::string, std::string> related_;
  const std::set<std::string>& heading_styles_;
  std::map<std::string, Node> styles_;
  std::map<std::string, Node> lists_;
  std::map<std::string, std::vector<int>> counts_;  // of each list's items so far, by level
};

}  // namespace

std::vector<Piece> pieces_of_docx(OfficePackage& package,
                                  const std::set<std::string>& heading_styles) {
  return PieceReader{package, heading_styles}.read(package.part(package.main_part()).child("body"));
}

}  // namespace homeroom::documents
