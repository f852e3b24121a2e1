#include "services/llm/completion.hpp"

#include "base/text.hpp"

namespace homeroom::llm {
namespace {

bool is_stream(const http::Response& response) {
  return response.ok() &&
         ascii_lower(response.header("content-type").value_or("")).contains("text/event-stream");
}

std::int64_t count_at(const json::value& usage, std::string_view pointer) {
  const auto* count = value_at(usage, pointer).if_int64();
  return count != nullptr ? std::clamp<std::int64_t>(*count, 0, INT32_MAX) : 0;
}

}  // namespace

void Completion::read(const http::Response& so_far) {
  if (!is_stream(so_far)) return;
  const std::string_view body = so_far.body;
  for (auto end = body.find('\n', searched_); end != std::string_view::npos;
       end = body.find('\n', read_)) {
    read_line(body.substr(read_, end - read_));
    read_ = end + 1;
  }
  searched_ = body.size();
}

void Completion::read_to_end(const http::Response& whole) {
  if (is_stream(whole)) {
    read(whole);
    read_line(std::string_view{whole.body}.substr(std::exchange(read_, whole.body.size())));
    read_line("");
  } else if (whole.ok() && std::exchange(read_, whole.body.size()) == 0) {
    add(parse_json(whole.body).value_or(nullptr));
  }
}

void Completion::read_line(std::string_view line) {
  if (line.starts_with("data:")) event_.append(line.substr(5)).append("\n");
  if (!trim(line).empty() || trim(event_).empty()) return;
  if (trim(event_) != "[DONE]") {
    // Passing over a chunk would leave a gap in the reply.
    add(parse_json(event_).value_or(json::object{{"error", "a part of its reply was not JSON"}}));
  }
  event_.clear();
}

void Completion::add(const json::value& chunk) {
  if (!value_at(chunk, "/error").is_null() || string_at(chunk, "/object") == "error") error = chunk;
  const json::value& choice = value_at(chunk, "/choices/0");
  const json::value& message =
      value_at(choice, value_at(choice, "/delta").is_object() ? "/delta" : "/message");
  content += string_at(message, "/content");
  refusal += string_at(message, "/refusal");
  if (finish_reason.empty()) finish_reason = string_at(choice, "/finish_reason");
  if (const json::value& counts = value_at(chunk, "/usage"); counts.is_object()) {
    usage = {.prompt_tokens = count_at(counts, "/prompt_tokens"),
             .completion_tokens = count_at(counts, "/completion_tokens"),
             .cached_tokens = count_at(counts, "/prompt_tokens_details/cached_tokens")};
    usage.total_tokens = usage.prompt_tokens + usage.completion_tokens;
  }
}

}  // namespace homeroom::llm
