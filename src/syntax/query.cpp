#include "syntax/query.hpp"

#include <tree_sitter/api.h>

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"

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

template <class T, void (*Release)(T*)>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Release), Release>>;

struct Grammar {
  const TSLanguage* language;
  Owned<TSQuery, ts_query_delete> query;
};

const Grammar& grammar_of(const std::string& language, const std::string& query_file) {
  static const std::map<std::string, const TSLanguage* (*)()> languages{
      {"c", tree_sitter_c},           {"cpp", tree_sitter_cpp},
      {"java", tree_sitter_java},     {"javascript", tree_sitter_javascript},
      {"python", tree_sitter_python}, {"r", tree_sitter_r}};
  static std::map<std::string, Grammar> loaded;
  static std::mutex mutex;
  const std::lock_guard lock{mutex};
  const std::string name = "languages/" + language + '/' + query_file;
  Grammar& grammar = loaded[name];
  if (grammar.query) return grammar;

  grammar.language = languages.at(language)();
  const std::string_view source = asset(name);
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

// Python's scanner reads to the end of a block of comments from each line of it. Spaces keep every
// offset, and change nothing inside a string, as long as the line cannot end one.
std::string without_comment_lines(std::string_view source) {
  static const Pattern comment_line{R"((?m)^[ \t]*#.*)"};
  return comment_line.replace(source, [](const Pattern::Match& match) {
    const bool may_end_string = match[0].contains("\"\"\"") || match[0].contains("'''");
    return may_end_string ? std::string{match[0]} : std::string(match[0].size(), ' ');
  });
}

Capture capture_of(const TSQueryCapture& capture, const TSQuery* query, std::string_view source) {
  std::uint32_t size = 0;
  const char* label = ts_query_capture_name_for_id(query, capture.index, &size);
  const std::size_t start = ts_node_start_byte(capture.node);
  return {{label, size},
          source.substr(start, ts_node_end_byte(capture.node) - start),
          ts_node_end_point(capture.node).row + 1};
}

}  // namespace

void for_each_match(std::string_view source, const std::string& language,
                    const std::string& query_file,
                    const std::function<void(std::span<const Capture>)>& visit) {
  const Grammar& grammar = grammar_of(language, query_file);
  // This runs outside the sandbox, and recovering from errors can take quadratic time.
  Clock::time_point deadline = Clock::now() + std::chrono::seconds{20};
  std::vector<Capture> captures;
  if (const auto tree =
          parse(language == "python" ? without_comment_lines(source) : source, grammar, deadline)) {
    const Owned<TSQueryCursor, ts_query_cursor_delete> cursor{ts_query_cursor_new()};
    const TSQueryCursorOptions options{
        &deadline, [](TSQueryCursorState* state) { return is_past(state->payload); }};
    ts_query_cursor_exec_with_options(cursor.get(), grammar.query.get(),
                                      ts_tree_root_node(tree.get()), &options);
    for (TSQueryMatch match; ts_query_cursor_next_match(cursor.get(), &match);) {
      captures.clear();
      for (const TSQueryCapture& each : std::span{match.captures, match.capture_count})
        captures.push_back(capture_of(each, grammar.query.get(), source));
      visit(captures);
    }
  }
  if (is_past(&deadline)) {
    throw Error{Code::too_large, {"A source file took over 20 s to parse", "Judge it by hand."}};
  }
}

}  // namespace homeroom::syntax
