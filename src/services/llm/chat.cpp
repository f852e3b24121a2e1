#include "services/llm/chat.hpp"

namespace homeroom::llm {

void Usage::add(const Usage& more) {
  calls += more.calls;
  prompt_tokens += more.prompt_tokens;
  completion_tokens += more.completion_tokens;
  total_tokens += more.total_tokens;
  cached_tokens += more.cached_tokens;
}

std::size_t estimate_tokens(std::string_view text) {
  // In sixteenths of a token. Indentation and rules of dashes take far fewer than their length.
  std::size_t weight = 0;
  char previous = 0;
  for (const char byte : text) weight += std::exchange(previous, byte) == byte ? 1 : 5;
  return (weight + 15) / 16;
}

std::size_t estimate_tokens(const std::vector<ChatMessage>& messages) {
  constexpr std::size_t framing = 5;
  std::size_t tokens = 0;
  for (const ChatMessage& message : messages) tokens += framing + estimate_tokens(message.content);
  return tokens;
}

}  // namespace homeroom::llm
