#include "syntax/query.hpp"

#include <map>
#include <mutex>
#include <vector>

#include "base/assets.hpp"
#include "syntax/tree.hpp"

namespace homeroom::syntax {
namespace {

const TSQuery* query_of(const std::string& language, const std::string& query_file) {
  static std::map<std::string, Owned<TSQuery, ts_query_delete>> loaded;
  static std::mutex mutex;
  const std::lock_guard lock{mutex};
  const std::string name = "languages/" + language + '/' + query_file;
  auto& query = loaded[name];
  if (query) return query.get();

  const std::string_view source = asset(name);
  std::uint32_t offset = 0;
  TSQueryError error{};
  query.reset(ts_query_new(grammar_of(language), std::to_address(source.begin()), source.size(),
                           &offset, &error));
  if (!query) throw std::logic_error{"bad query at: " + std::string{source.substr(offset, 60)}};
  return query.get();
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
  const TSQuery* query = query_of(language, query_file);
  ParseTimer timer;
  const auto tree = parse(source, language, timer);
  const Owned<TSQueryCursor, ts_query_cursor_delete> cursor{ts_query_cursor_new()};
  const TSQueryCursorOptions options{&timer, [](TSQueryCursorState* state) {
                                       return static_cast<ParseTimer*>(state->payload)->is_past();
                                     }};
  ts_query_cursor_exec_with_options(cursor.get(), query, ts_tree_root_node(tree.get()), &options);
  std::vector<Capture> captures;
  for (TSQueryMatch match; ts_query_cursor_next_match(cursor.get(), &match);) {
    captures.clear();
    for (const TSQueryCapture& each : std::span{match.captures, match.capture_count})
      captures.push_back(capture_of(each, query, source));
    visit(captures);
  }
  timer.check();
}

}  // namespace homeroom::syntax
