// What agents ask of a chat model, whether a server, the store or a transcript answers.
#pragma once
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/cancellation.hpp"
#include "base/described.hpp"
#include "base/error.hpp"
#include "base/json.hpp"

namespace homeroom::llm {

enum class Role { system, user, assistant };
BOOST_DESCRIBE_ENUM(Role, system, user, assistant)

struct ChatMessage {
  Role role;
  std::string content;
};
BOOST_DESCRIBE_STRUCT(ChatMessage, (), (role, content))

struct Prompt {
  std::string agent_id;
  std::vector<ChatMessage> messages;
  json::value schema;  // of the reply; null for prose
  // Throws Unusable to reject a reply.
  std::function<void(const std::string& reply)> check;
  // Sees the reply grow, from `offset` on. Another attempt starts again at 0.
  std::function<void(std::string_view so_far, std::size_t offset)> on_text;
  Cancellation cancellation;
};

struct Usage {
  std::int64_t calls = 0;
  std::int64_t prompt_tokens = 0;
  std::int64_t completion_tokens = 0;
  std::int64_t total_tokens = 0;
  std::int64_t cached_tokens = 0;

  void add(const Usage& more);
};
BOOST_DESCRIBE_STRUCT(Usage, (),
                      (calls, prompt_tokens, completion_tokens, total_tokens, cached_tokens))

// The model did not read all of the prompt.
struct TooLong : Error {
  explicit TooLong(Explanation explanation) : Error{Code::too_large, std::move(explanation)} {}
};

// A refusal, or a reply that is cut off, empty or not what was asked for.
struct Unusable : Error {
  explicit Unusable(Message cause,
                    Message remedy = "Run it again. Or set {HOMEROOM_MODEL} to a stronger model.")
      : Error{Code::unavailable, {std::move(cause), std::move(remedy)}} {}
};

// The key, the wallet or a setting is wrong, so every other call would fail too.
struct Hopeless : Error {
  using Error::Error;
};

class Chat {
 public:
  virtual ~Chat() = default;
  // A whole reply that passed the prompt's check. Thread-safe.
  virtual std::string complete(const Prompt& prompt) = 0;
  // All that was paid for so far, failures included.
  virtual Usage usage() const = 0;
};

// A little above what most tokenizers give for code and English.
std::size_t estimate_tokens(std::string_view text);
std::size_t estimate_tokens(const std::vector<ChatMessage>& messages);

}  // namespace homeroom::llm
