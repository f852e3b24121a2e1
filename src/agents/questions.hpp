// How an agent asks the user something, and what counts as the user's approval.
#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace homeroom::agents {

constexpr int most_questions = 2;

struct MarkedReply {
  std::string text;                     // without its markers
  std::optional<std::string> question;  // of the first
};
// Finds [FEEDBACK_REQUEST: question] outside code fences.
MarkedReply take_question(std::string_view reply);

bool is_approval(std::string_view answer);

}  // namespace homeroom::agents
