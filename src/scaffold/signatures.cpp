#include "scaffold/signatures.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "scaffold/parameters.hpp"
#include "scaffold/wording.hpp"

namespace homeroom::scaffold {
namespace {

constexpr std::size_t most_signatures = 100;

// Any but void itself.
std::string type_pattern(const Language& language) {
  if (language.name == "java") {
    const std::string boxed = "(?:String|Integer|Double|Long|Boolean|Character)";
    const std::string list = fmt::format("(?:List|ArrayList|Set|HashSet)<{}>", boxed);
    return fmt::format(
        R"((?:int|long|short|byte|double|float|boolean|char|{0}|{1}|List<{1}>|(?:Hash)?Map<{0}, ?(?:{0}|{1})>)(?:\[\])*)",
        boxed, list);
  }
  const std::string number =
      "(?:(?:unsigned |signed )?(?:long long|long|short|int|char)|unsigned|long "
      "double|float|double|bool|size_t)";
  if (language.name == "c")
    return fmt::format(
        R"((?:const )?(?:(?:{}|u?int(?:8|16|32|64)_t)(?: ?\*)*|(?:void|FILE)(?: ?\*)+))", number);
  const std::string value = fmt::format("(?:{}|(?:std::)?string)", number);
  const auto holding = [](const std::string& item) {
    return fmt::format(
        "(?:{0}|(?:std::)?(?:vector|set|optional)<{0} ?>|(?:std::)?(?:map|pair)<{0}, ?{0} ?>)",
        item);
  };
  return fmt::format(R"((?:(?:const )?{}(?: ?\*)*(?: ?&)?|(?:std::)?[io]stream ?&))",
                     holding(holding(value)));
}

class Reader {
 public:
  explicit Reader(const Language& language)
      : is_java_{language.name == "java"},
        syntax_{language},
        library_{language.words("library_functions")},
        // What comes before must not be part of the type, as `struct` or `Node::` would be.
        signature_{fmt::format(
            R"((?m)(?:^[ \t]*|`|[a-z:,] )((?:(?:public|private|static) )*)((?:{0}|void)(?:[ *&]|\b)) ?([A-Za-z]\w*) ?\(([^()\n]{{0,300}})\)( const\b)?)",
            type_pattern(language))},
        parameter_{
            fmt::format(R"(^ ?({})(?: |\b)([A-Za-z]\w*)({})? ?(?:,|$))", type_pattern(language),
                        is_java_ ? R"(\[\])" : R"(\[(?:[1-9]\d{0,3})?\](?:\[[1-9]\d{0,3}\])?)")} {}

  void read(const brief::TextBlock& passage, std::vector<Signature>& found) const {
    static const Pattern of_every_object{
        "main|toString|equals|hashCode|clone|finalize|getClass|wait|notify(All)?"};
    static const Pattern bare_standard_name{
        R"((std::)?\b(string|vector|set|optional|map|pair|[io]stream)\b)"};
    for (const auto& match : signature_.find_all(passage.text, most_signatures)) {
      const std::string name{match[3]};
      const std::string parameters = one_line(match[4]);
      const bool is_method =
          !match[5].empty() || (!match[1].empty() && !match[1].contains("static"));
      const bool is_theirs = (!is_java_ && library_.contains(name)) ||
                             one_of(name, {"set", "map", "pair"}) ||
                             of_every_object.matches(name) ||
                             (!passage.is_code && Wording{passage, match[2]}.only_uses_it());
      if (is_method || is_theirs || !syntax_.is_name(name) || !are_valid(parameters) ||
          found.size() == most_signatures || std::ranges::count(found, name, &Signature::name) > 0)
        continue;
      const std::string source =
          one_line(fmt::format("{}{}({})", is_java_ ? "static " : "",
                               std::string_view{match[2].begin(), match[3].end()}, parameters));
      found.push_back(
          {name, is_java_ ? source : bare_standard_name.replace(source, [](const auto& each) {
             return fmt::format("std::{}", each[2]);
           })});
    }
  }

 private:
  bool are_valid(std::string_view parameters) const {
    if (parameters == "void") return !is_java_;
    std::set<std::string_view> names{"string",  "vector",  "set",    "optional", "map",  "pair",
                                     "istream", "ostream", "stderr", "abort",    "fputs"};
    while (!parameters.empty()) {
      const auto match = parameter_.find(parameters);
      if (!match || !syntax_.is_name((*match)[2]) || !names.insert((*match)[2]).second)
        return false;
      if ((*match)[1].ends_with('&') && !(*match)[3].empty()) return false;
      parameters.remove_prefix((*match)[0].size());
      if (parameters.empty() && (*match)[0].ends_with(',')) return false;
    }
    return true;
  }

  bool is_java_;
  Syntax syntax_;
  std::set<std::string, std::less<>> library_;
  Pattern signature_;
  Pattern parameter_;
};

}  // namespace

std::vector<Signature> named_signatures(const std::vector<brief::TextBlock>& passages,
                                        const Language& language) {
  const Reader reader{language};
  std::vector<Signature> found;
  for (const auto& passage : passages) reader.read(passage, found);
  return found;
}

}  // namespace homeroom::scaffold
