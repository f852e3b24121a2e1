// Runs a flow: each agent sees the question and all that earlier steps said, and may ask the user.
// What happens is told in the messages of docs/agents.md, whoever is listening.
#pragma once
#include <exception>
#include <functional>

#include "agents/flow.hpp"
#include "services/llm/chat.hpp"

namespace homeroom::agents {

enum class Closing { answered, satisfied, skipped, timeout, no_input };
BOOST_DESCRIBE_ENUM(Closing, answered, satisfied, skipped, timeout, no_input)

struct Answer {
  Closing closing = Closing::answered;
  std::string content;
};

// Any of it may be left empty. The functions are called from several threads.
struct Audience {
  json::object stamp;  // added to every message
  std::function<void(json::object message)> tell;
  // Shows the request and waits. Only one is open at a time. Cancelled means that no answer came.
  std::function<Answer(json::object request, const Cancellation&)> ask;
  bool wants_deltas = false;
  std::stop_token stop;

  json::object message(std::string_view type, const json::object& fields) const;
};

struct Turn {
  std::int64_t step = 0;
  std::string agent_id;
  std::string agent;
  std::string content;
};
BOOST_DESCRIBE_STRUCT(Turn, (), (step, agent_id, agent, content))

struct Outcome {
  std::vector<Turn> turns;  // in flow order
  llm::Usage usage;
  std::exception_ptr failure;
  std::optional<std::string> failed_agent;
  bool timed_out = false;
};

Outcome run_flow(const Flow& flow, llm::Chat& chat, const Limits& limits, const Audience& audience);
// execution_complete or execution_failed.
json::object closing_message(const Outcome& outcome, const Audience& audience);

}  // namespace homeroom::agents
