#include "brief/equations.hpp"

#include <fmt/core.h>

#include <map>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/url.hpp"

namespace homeroom::brief {
namespace {

std::string from_mathml(const Node& node) {
  struct Form {
    std::size_t parts;
    std::string_view latex;
  };
  static const std::map<std::string, Form> forms{{"mfrac", {2, "\\frac{{{0}}}{{{1}}}"}},
                                                 {"mroot", {2, "\\sqrt[{1}]{{{0}}}"}},
                                                 {"msup", {2, "{{{0}}}^{{{1}}}"}},
                                                 {"msub", {2, "{{{0}}}_{{{1}}}"}},
                                                 {"mover", {2, "\\overset{{{1}}}{{{0}}}"}},
                                                 {"munder", {2, "\\underset{{{1}}}{{{0}}}"}},
                                                 {"msubsup", {3, "{{{0}}}_{{{1}}}^{{{2}}}"}},
                                                 {"munderover", {3, "{{{0}}}_{{{1}}}^{{{2}}}"}}};
  static const Pattern special{R"([{}%#&$_])"};

  if (node.is_text()) {
    return special.replace(one_line(node.text()),
                           [](auto& sign) { return fmt::format("\\{}", sign[0]); });
  }
  std::vector<std::string> parts;
  for (const Node& child : node.children()) {
    if (!child.is_text() || !trim(child.text()).empty()) parts.push_back(from_mathml(child));
  }
  const std::string tag = node.tag();
  if (const auto form = forms.find(tag);
      form != forms.end() && form->second.parts == parts.size()) {
    parts.resize(3);
    return fmt::format(fmt::runtime(form->second.latex), parts[0], parts[1], parts[2]);
  }
  if (tag == "msqrt") return "\\sqrt{" + join(parts, " ") + '}';
  if (tag == "mtext") return "\\text{" + join(parts, " ") + '}';
  if (tag == "mfenced") return '(' + join(parts, ", ") + ')';
  if (tag == "mtable") return "\\begin{matrix}" + join(parts, " \\\\ ") + "\\end{matrix}";
  return join(parts, tag == "mtr" ? " & " : " ");
}

std::optional<std::string> from_image(const Node& image) {
  static const Pattern address{R"(/equation_images/([^?]*))"};
  const auto encoded = address.find(image.attribute_or_empty("src"));
  if (!encoded && !image.has_class("equation_image")) return std::nullopt;
  if (const auto latex = image.attribute_or_empty("data-equation-content"); !latex.empty()) {
    return std::string{latex};
  }
  constexpr std::string_view label = "LaTeX: ";
  if (const auto alt = image.attribute_or_empty("alt"); alt.starts_with(label)) {
    return std::string{alt.substr(label.size())};
  }
  if (encoded) return one_line(percent_decode(percent_decode((*encoded)[1])));
  return std::nullopt;
}

}  // namespace

std::optional<std::string> latex_of(const Node& element, std::string_view tag) {
  if (tag == "img") return from_image(element);
  if (tag == "script" && element.attribute_or_empty("type").starts_with("math/tex")) {
    return element.text();
  }
  if (tag != "math") return std::nullopt;
  const auto annotation = element.find(
      [](const Node& node) { return node.attribute("encoding") == "application/x-tex"; });
  return annotation ? annotation->text() : from_mathml(element);
}

bool is_copy_of_equation(const Node& element) {
  const auto classes = element.attribute_or_empty("class");
  return classes.starts_with("MathJax") || classes == "katex-html" ||
         (element.has_class("hidden-readable") &&
          element.find([](const Node& node) { return node.tag() == "math"; }));
}

}  // namespace homeroom::brief
