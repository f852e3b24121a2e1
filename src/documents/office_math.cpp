#include "documents/office_math.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::documents {
namespace {

using Node = pugi::xml_node;

std::string escaped(std::string_view text) {
  static const Pattern special{R"([\\{}$%#&_])"};
  return special.replace(one_line(text), [](const Pattern::Match& match) {
    return match[0] == "\\" ? std::string{"\\backslash "} : '\\' + std::string{match[0]};
  });
}

// The defaults are those of ECMA-376, part 1, section 22.1.
std::string setting(Node node, const char* name, const char* usual) {
  const Node found = node.child(fmt::format("{}Pr", node.name()).c_str()).child(name);
  return escaped(found ? found.attribute("m:val").value() : usual);
}

std::string tex_at(Node node, std::size_t depth) {
  const std::string_view name = node.name();
  if (name == "t") return escaped(node.text().get());
  if (name.ends_with("Pr") || name == "del") return "";
  if (depth > limits::brief_depth) return "\\dots ";
  const auto part = [&](const char* child) { return tex_at(node.child(child), depth + 1); };
  const auto script = [&](char sign, const char* child) {
    const std::string text = part(child);
    return text.empty() ? text : fmt::format("{}{{{}}}", sign, text);
  };
  const auto joined = [&](std::string_view between) {
    std::vector<std::string> parts;
    for (const Node child : node.children()) {
      if (!std::string_view{child.name()}.ends_with("Pr"))
        parts.push_back(tex_at(child, depth + 1));
    }
    return join(parts, between);
  };
  if (name == "f")
    return fmt::format(fmt::runtime(setting(node, "type", "") == "noBar" ? R"({{{} \atop {}}})"
                                                                         : R"(\frac{{{}}}{{{}}})"),
                       part("num"), part("den"));
  if (one_of(name, {"sSup", "sSub", "sSubSup"}))
    return '{' + part("e") + '}' + script('_', "sub") + script('^', "sup");
  if (one_of(name, {"limLow", "limUpp"}))
    return '{' + part("e") + '}' + script(name == "limLow" ? '_' : '^', "lim");
  if (name == "nary")
    return setting(node, "chr", "∫") + script('_', "sub") + script('^', "sup") + ' ' + part("e");
  if (name == "rad")
    return replace_all("\\sqrt[" + part("deg") + "]", "[]", "") + '{' + part("e") + '}';
  if (name == "d")
    return setting(node, "begChr", "(") + joined(setting(node, "sepChr", "|")) +
           setting(node, "endChr", ")");
  if (name == "acc") return part("e") + setting(node, "chr", "\u0302");
  if (name == "bar") return "\\overline{" + part("e") + '}';
  if (name == "m" || name == "eqArr")
    return "\\begin{matrix}" + joined(R"( \\ )") + "\\end{matrix}";
  return joined(name == "mr" ? " & " : name == "func" ? "\\ " : "");
}

}  // namespace

std::string tex_of(pugi::xml_node equation) { return tex_at(equation, 0); }

}  // namespace homeroom::documents
