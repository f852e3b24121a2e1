#include "services/llm/completion.hpp"

#include "base/text.hpp"

namespace homeroom::llm {
namespace {

std::int64_t count_at(const json::value& usage, std::string_view pointer) {
  const auto* count = value_at(usage, pointer).if_int64();
  return count != nullptr ? std::clamp<std::int64_t>(*count, 0, INT32_MAX) : 0;
}

}  // namespace

void Completion::read(const http::Response& so_far) {
  if (http::is_event_stream(so_far))
    events_.read(so_far.body, std::bind_front(&Completion::add_event, this));
}

void Completion::read_to_end(const http::Response& whole) {
  if (http::is_event_stream(whole)) {
    events_.read_to_end(whole.body, std::bind_front(&Completion::add_event, this));
  } else if (whole.ok() && !std::exchange(has_read_whole_, true)) {
    add(parse_json(whole.body).value_or(nullptr));
  }
}

void Completion::add_event(const std::string& data) {
  // Passing over a chunk would leave a gap in the reply.
  if (trim(data) != "[DONE]")
    add(parse_json(data).value_or(json::object{{"error", "a part of its reply was not JSON"}}));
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
