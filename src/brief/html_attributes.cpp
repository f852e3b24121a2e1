#include "brief/html_attributes.hpp"

#include <map>
#include <set>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::brief {
namespace {

std::string css_of(const Node& element) {
  return replace_all(ascii_lower(element.attribute_or_empty("style")), " ", "");
}

unsigned styles_from_css(const std::string& css) {
  if (css.empty()) return 0;
  static const std::vector<std::pair<Pattern, Style>> rules{
      {Pattern{"(^|;)font-weight:(bold|[6-9]00)"}, bold},
      {Pattern{"(^|;)font-style:italic"}, italic},
      {Pattern{"text-decoration[^;]*line-through"}, strikethrough},
      {Pattern{"text-decoration[^;]*underline"}, underline},
      {Pattern{"vertical-align:super"}, superscript},
      {Pattern{"vertical-align:sub"}, subscript},
      {Pattern{"font-family:[^;]*(monospace|courier|consolas)"}, monospace}};
  unsigned styles = 0;
  for (const auto& [rule, style] : rules) styles |= rule.found_in(css) ? style : 0;
  return styles;
}

}  // namespace

bool is_block_tag(std::string_view tag) {
  static const std::set<std::string_view> tags{
      "address", "article", "aside", "blockquote", "center", "dd",      "details", "dialog",
      "div",     "dl",      "dt",    "fieldset",   "figure", "footer",  "form",    "figcaption",
      "h1",      "h2",      "h3",    "h4",         "h5",     "h6",      "header",  "legend",
      "li",      "main",    "nav",   "option",     "p",      "section", "summary", "tr"};
  return tags.contains(tag);
}

bool is_not_content(const Node& element, std::string_view tag) {
  return one_of(tag, {"head", "script", "style", "template", "title", "noscript"}) ||
         element.has_class("external_link_icon") || element.has_class("file_download_btn") ||
         (element.has_class("screenreader-only") && element.text().contains("external site"));
}

Look look_inside(const Node& element, std::string_view tag, Look outer) {
  static const std::map<std::string_view, Style> by_tag{
      {"b", bold},         {"strong", bold},     {"dt", bold},           {"summary", bold},
      {"mark", bold},      {"i", italic},        {"em", italic},         {"cite", italic},
      {"var", italic},     {"s", strikethrough}, {"del", strikethrough}, {"strike", strikethrough},
      {"u", underline},    {"ins", underline},   {"sup", superscript},   {"sub", subscript},
      {"code", monospace}, {"kbd", monospace},   {"samp", monospace},    {"tt", monospace}};
  if (const auto found = by_tag.find(tag); found != by_tag.end()) outer.styles |= found->second;
  const std::string css = css_of(element);
  outer.styles |= styles_from_css(css);
  // Google Docs wraps all that is pasted from it in <b style="font-weight: normal">.
  if (css.contains("font-weight:normal") || css.contains("font-weight:400")) outer.styles &= ~bold;
  if (tag == "a") outer.url = address_in(element, "href");
  return outer;
}

std::string address_in(const Node& element, const char* attribute) {
  static const Pattern nowhere{R"((?i)^(#|javascript:|vbscript:|about:))"};
  std::string address{trim(element.attribute_or_empty(attribute))};
  std::erase_if(address, [](unsigned char byte) { return byte < ' '; });
  return nowhere.found_in(address) ? "" : address;
}

std::optional<int> number_in(const Node& element, const char* attribute) {
  const auto number = parse_number<int>(trim(element.attribute_or_empty(attribute)));
  return number && *number >= 0 && *number < 100'000'000 ? number : std::nullopt;
}

std::string code_language(const Node& pre) {
  static const Pattern named{R"((?:^|\s)(?:language-|lang-|sourceCode |brush: ?)\{?([\w+#-]+))"};
  std::vector<Node> places = pre.children();
  places.push_back(pre);
  for (const Node& place : places) {
    if (const auto match = named.find(place.attribute_or_empty("class")))
      return ascii_lower((*match)[1]);
  }
  return "";
}

char list_numbering(const Node& list) {
  const std::string css = css_of(list);
  if (css.contains("lower-alpha") || css.contains("lower-latin")) return 'a';
  if (css.contains("upper-alpha") || css.contains("upper-latin")) return 'A';
  if (css.contains("lower-roman")) return 'i';
  if (css.contains("upper-roman")) return 'I';
  const auto type = list.attribute_or_empty("type");
  return one_of(type, {"a", "A", "i", "I"}) ? type.front() : '1';
}

bool hides_marker(const Node& item) {
  const std::string css = css_of(item);
  return css.contains("list-style-type:none") || css.contains("list-style:none");
}

std::optional<bool> checkbox_of(const Node& item) {
  for (const Node& child : item.children()) {
    if (child.is_text() && trim(child.text()).empty()) continue;
    if (child.attribute("type") == "checkbox") return child.attribute("checked").has_value();
    return one_of(child.tag(), {"p", "label"}) ? checkbox_of(child) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace homeroom::brief
