#include "syntax/names.hpp"

#include <map>

#include "base/text.hpp"
#include "syntax/query.hpp"
#include "syntax/tree.hpp"

namespace homeroom::syntax {
namespace {

// A chain of calls names all of itself at each link.
constexpr std::size_t longest_name = 200;

void add_names(std::span<const Capture> captures, std::vector<Name>& names) {
  static const std::map<std::string_view, Name::Role> roles{
      {"call", Name::Role::call},         {"reference", Name::Role::reference},
      {"variable", Name::Role::variable}, {"function", Name::Role::function},
      {"method", Name::Role::method},     {"import", Name::Role::import},
      {"alias", Name::Role::alias}};
  std::string receiver;
  for (const auto& [role, written, line] : captures) {
    const std::string_view end =
        written.substr(written.size() - std::min(written.size(), longest_name));
    const std::string text = join(split(trim(end, "\"'<>`"), " \t\r\n\\"), "");
    if (role == "receiver") {
      receiver = text + '.';
    } else if (role != "loader") {
      names.push_back({roles.at(role), std::exchange(receiver, "") + text, line});
    } else if (!one_of(text, {"require", "import", "library", "requireNamespace", "__import__",
                              "import_module"})) {
      return;
    }
  }
}

}  // namespace

std::vector<Name> names_in(std::string_view source, const std::string& language) {
  std::vector<Name> names;
  for_each_match(source, language, "names.scm",
                 [&](std::span<const Capture> captures) { add_names(captures, names); });
  return names;
}

bool parses(std::string_view source, const std::string& language) {
  ParseTimer timer;
  return !ts_node_has_error(ts_tree_root_node(parse(source, language, timer).get()));
}

}  // namespace homeroom::syntax
