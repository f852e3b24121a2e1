#include "syntax/names.hpp"

#include <tree_sitter/api.h>

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

extern "C" {
const TSLanguage* tree_sitter_c();
const TSLanguage* tree_sitter_cpp();
const TSLanguage* tree_sitter_java();
const TSLanguage* tree_sitter_javascript();
const TSLanguage* tree_sitter_python();
const TSLanguage* tree_sitter_r();
}

namespace homeroom::syntax {
namespace {

using Clock = std::chrono::steady_clock;

// A chain of calls names all of itself at each link.
constexpr std::size_t longest_name = 200;

template <class T, void (*Release)(T*)>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Release), Release>>;

struct Grammar {
  const TSLanguage* language;
  Owned<TSQuery, ts_query_delete> query;
};

const Grammar& grammar_of(const std::string& language) {
  static const std::map<std::string, const TSLanguage* (*)()> languages{
      {"c", tree_sitter_c},           {"cpp", tree_sitter_cpp},
      {"java", tree_sitter_java},     {"javascript", tree_sitter_javascript},
      {"python", tree_sitter_python}, {"r", tree_sitter_r}};
  static std::map<std::string, Grammar> loaded;
  static std::mutex mutex;
  const std::lock_guard lock{mutex};
  Grammar& grammar = loaded[language];
  if (grammar.query) return grammar;

  grammar.language = languages.at(language)();
  const std::string_view source = asset("languages/" + language + "/names.scm");
  std::uint32_t offset = 0;
  TSQueryError error{};
  grammar.query.reset(ts_query_new(grammar.language, std::to_address(source.begin()), source.size(),
                                   &offset, &error));
  if (!grammar.query)
    throw std::logic_error{"bad query at: " + std::string{source.substr(offset, 60)}};
  return grammar;
}

bool is_past(void* deadline) { return Clock::now() > *static_cast<Clock::time_point*>(deadline); }

Owned<TSTree, ts_tree_delete> parse(std::string_view source, const Grammar& grammar,
                                    Clock::time_point& deadline) {
  const Owned<TSParser, ts_parser_delete> parser{ts_parser_new()};
  ts_parser_set_language(parser.get(), grammar.language);
  const auto read = [](void* text, std::uint32_t start, TSPoint, std::uint32_t* size) {
    const auto& whole = *static_cast<std::string_view*>(text);
    const auto rest = whole.substr(std::min<std::size_t>(start, whole.size()));
    *size = rest.size();
    return std::to_address(rest.begin());
  };
  return Owned<TSTree, ts_tree_delete>{ts_parser_parse_with_options(
      parser.get(), nullptr, {&source, read, TSInputEncodingUTF8, nullptr},
      {&deadline, [](TSParseState* state) { return is_past(state->payload); }})};
}

void add_names(const TSQueryMatch& match, const TSQuery* query, std::string_view source,
               std::vector<Name>& names) {
  static const std::map<std::string_view, Name::Role> roles{
      {"call", Name::Role::call},         {"reference", Name::Role::reference},
      {"variable", Name::Role::variable}, {"function", Name::Role::function},
      {"method", Name::Role::method},     {"import", Name::Role::import},
      {"alias", Name::Role::alias}};
  std::string receiver;
  for (const TSQueryCapture& capture : std::span{match.captures, match.capture_count}) {
    std::uint32_t size = 0;
    const char* label = ts_query_capture_name_for_id(query, capture.index, &size);
    const std::string_view role{label, size};
    const std::size_t end = ts_node_end_byte(capture.node);
    const std::size_t length = std::min(end - ts_node_start_byte(capture.node), longest_name);
    const std::string text =
        join(split(trim(source.substr(end - length, length), "\"'<>`"), " \t\r\n\\"), "");
    if (role == "receiver") {
      receiver = text + '.';
    } else if (role != "loader") {
      names.push_back({roles.at(role), std::exchange(receiver, "") + text,
                       ts_node_end_point(capture.node).row + 1});
    } else if (!one_of(text, {"require", "import", "library", "requireNamespace", "__import__",
                              "import_module"})) {
      return;
    }
  }
}

}  // namespace

std::vector<Name> names_in(std::string_view source, const std::string& language) {
  const Grammar& grammar = grammar_of(language);
  // This runs outside the sandbox, and recovering from errors can take quadratic time.
  Clock::time_point deadline = Clock::now() + std::chrono::seconds{20};
  std::vector<Name> names;
  if (const auto tree = parse(source, grammar, deadline)) {
    const Owned<TSQueryCursor, ts_query_cursor_delete> cursor{ts_query_cursor_new()};
    const TSQueryCursorOptions options{
        &deadline, [](TSQueryCursorState* state) { return is_past(state->payload); }};
    ts_query_cursor_exec_with_options(cursor.get(), grammar.query.get(),
                                      ts_tree_root_node(tree.get()), &options);
    for (TSQueryMatch match; ts_query_cursor_next_match(cursor.get(), &match);) {
      add_names(match, grammar.query.get(), source, names);
    }
  }
  if (is_past(&deadline)) {
    throw Error{Code::too_large,
                {"A source file took over 20 s to parse", "Judge its rules by hand."}};
  }
  return names;
}

}  // namespace homeroom::syntax
