#include "agents/engine.hpp"

#include <fmt/core.h>

#include <map>

#include "agents/questions.hpp"
#include "base/assets.hpp"
#include "base/codec.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace homeroom::agents {
namespace {

using Clock = SteadyClock;

json::object who(const Agent& agent, std::size_t step) {
  return {{"agent", agent.name}, {"agent_id", agent.id}, {"step", step}};
}

class Run {
 public:
  Run(const Flow& flow, llm::Chat& chat, const Limits& limits, const Audience& audience)
      : flow_{flow},
        chat_{chat},
        limits_{limits},
        audience_{audience},
        deadline_{deadline_after(limits.run_time)} {}

  Outcome run() {
    const std::stop_callback pass_on_stop{audience_.stop, [&] { stop_.request_stop(); }};
    for (step_ = 0; step_ < flow_.steps.size() && !outcome_.failure; ++step_) run_step();
    outcome_.usage = chat_.usage();
    return std::move(outcome_);
  }

 private:
  struct Seat {
    const Agent& agent;
    std::optional<std::string> output;
    std::string answers;  // as later agents read them
  };

  void run_step() {
    seats_.clear();
    for (const Agent& agent : flow_.steps[step_]) {
      seats_.push_back({agent});
      questions_left_.try_emplace(agent.id,
                                  agent.feedback_enabled && audience_.ask ? most_questions : 0);
      tell("agent_started", who(agent, step_));
    }
    parallel_for(seats_.size(), [&](std::size_t index) { take_turn(index); }, seats_.size());
    for (const Seat& seat : seats_) {
      if (!seat.output) continue;
      outcome_.turns.push_back(
          {static_cast<std::int64_t>(step_), seat.agent.id, seat.agent.name, *seat.output});
      if (!seat.output->empty())
        history_ += fmt::format("\n\n## From {}\n\n{}", seat.agent.name, *seat.output);
      history_ += seat.answers;
    }
  }

  void take_turn(std::size_t index) {
    Seat& seat = seats_[index];
    try {
      std::string output = converse(index);
      json::object fields = who(seat.agent, step_);
      fields["content"] = output;
      tell("agent_response", fields);
      const std::lock_guard lock{mutex_};
      seat.output = std::move(output);
      seat_settled_.notify_all();
    } catch (const std::exception& failure) {
      record_failure(seat.agent, dynamic_cast<const Cancelled*>(&failure) != nullptr &&
                                     !stop_.stop_requested());
      stop_.request_stop();
    }
  }

  // Only the first: it stops the rest of the group, which then fail too.
  void record_failure(const Agent& agent, bool timed_out) {
    const std::lock_guard lock{mutex_};
    if (outcome_.failure) return;
    outcome_.failed_agent = agent.id;
    outcome_.timed_out = timed_out;
    outcome_.failure =
        !outcome_.timed_out
            ? std::current_exception()
            : std::make_exception_ptr(Error{
                  Code::unavailable,
                  {compose("The run took more than {:g} s", limits_.run_time.count()),
                   "Use a shorter flow or a faster model. Or raise {HOMEROOM_FLOW_RUN_SECONDS}."}});
  }

  llm::Prompt first_prompt(const Agent& agent) const {
    std::string instructions = agent.system_message;
    if (questions_left_.at(agent.id) > 0)
      instructions.append("\n\n").append(trim(asset("agents/may_ask.md")));
    llm::Prompt prompt{agent.id,
                       {{llm::Role::system, std::move(instructions)},
                        {llm::Role::user, flow_.question + agent.material + history_}},
                       agent.schema,
                       agent.accept};
    if (audience_.wants_deltas) {
      prompt.on_text = [this, &agent, characters = std::size_t{}](std::string_view so_far,
                                                                  std::size_t offset) mutable {
        if (offset == 0) characters = 0;
        json::object fields = who(agent, step_);
        fields.insert({{"offset", characters}, {"content", so_far.substr(offset)}});
        for_each_character(so_far.substr(offset), [&](Character) { ++characters; });
        tell("agent_delta", fields);
      };
    }
    return prompt;
  }

  std::string converse(std::size_t index) {
    const Agent& agent = seats_[index].agent;
    int& questions_left = questions_left_.at(agent.id);
    for (llm::Prompt prompt = first_prompt(agent);;) {
      prompt.cancellation = cancellation();
      if (prompt.cancellation.is_cancelled()) throw Cancelled{};
      std::string reply = chat_.complete(prompt);
      if (agent.accept) return agent.accept(reply);
      if (!agent.feedback_enabled) return reply;
      auto [output, question] = take_question(reply);
      if (!question || questions_left == 0) return output;

      wait_for_earlier_questions(index);
      const Answer answer = ask(agent, *question, reply, most_questions - --questions_left);
      if (!answer.content.empty()) {
        seats_[index].answers +=
            fmt::format("\n\n## {} asked the user\n\n{}\n\n## The user answered\n\n{}", agent.name,
                        *question, answer.content);
      }
      if (answer.closing != Closing::answered) {
        questions_left = 0;
        return output;
      }
      prompt.messages.push_back({llm::Role::assistant, std::move(reply)});
      prompt.messages.push_back(
          {llm::Role::user,
           fmt::format("{}\n\n{}{}", answer.content, trim(asset("agents/after_answer.md")),
                       questions_left == 0 ? " Ask nothing more." : "")});
    }
  }

  void wait_for_earlier_questions(std::size_t index) {
    std::unique_lock lock{mutex_};
    Cancellation{stop_.get_token()}.wait(seat_settled_, lock, [&] {
      return std::all_of(
          seats_.begin(), seats_.begin() + static_cast<std::ptrdiff_t>(index),
          [](const Seat& seat) { return !seat.agent.feedback_enabled || seat.output; });
    });
  }

  Answer ask(const Agent& agent, const std::string& question, const std::string& reply, int count) {
    json::object fields = who(agent, step_);
    fields.insert({{"question", question},
                   {"original_response", reply},
                   {"feedback_count", count},
                   {"max_feedback", most_questions}});
    const auto asked_at = Clock::now();

    Answer answer;
    try {
      answer = audience_.ask(audience_.message("feedback_request", fields),
                             {stop_.get_token(), deadline_after(limits_.answer_time)});
    } catch (const Cancelled&) {
      answer = {Closing::timeout};
    }
    if (stop_.stop_requested()) throw Cancelled{};
    {
      const std::lock_guard lock{mutex_};
      deadline_ += Clock::now() - asked_at;
    }
    answer.content = std::string{trim(answer.content)};
    if (answer.closing == Closing::answered && answer.content.empty())
      answer.closing = Closing::skipped;
    if (is_approval(answer.content)) answer.closing = Closing::satisfied;
    tell("feedback_closed", {{"agent_id", agent.id}, {"reason", name_of(answer.closing)}});
    return answer;
  }

  Cancellation cancellation() {
    const std::lock_guard lock{mutex_};
    return {stop_.get_token(), deadline_};
  }

  void tell(std::string_view type, const json::object& fields) const {
    if (audience_.tell) audience_.tell(audience_.message(type, fields));
  }

  const Flow& flow_;
  llm::Chat& chat_;
  const Limits& limits_;
  const Audience& audience_;

  // These change between steps only, but for each agent's own count.
  std::size_t step_ = 0;
  std::string history_;
  std::map<std::string, int> questions_left_;

  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any seat_settled_;
  std::vector<Seat> seats_;
  Clock::time_point deadline_;

  Outcome outcome_;
};

std::string final_response(const std::vector<Turn>& turns) {
  const auto last_step = std::ranges::equal_range(turns, turns.back().step, {}, &Turn::step);
  if (last_step.size() == 1) return last_step.front().content;
  std::vector<std::string> sections;
  for (const Turn& turn : last_step)
    sections.push_back(fmt::format("## {}\n\n{}", turn.agent, turn.content));
  return join(sections, "\n\n");
}

}  // namespace

json::object Audience::message(std::string_view type, const json::object& fields) const {
  json::object all{{"type", type}};
  all.insert(stamp.begin(), stamp.end());
  all.insert(fields.begin(), fields.end());
  return all;
}

Outcome run_flow(const Flow& flow, llm::Chat& chat, const Limits& limits,
                 const Audience& audience) {
  return Run{flow, chat, limits, audience}.run();
}

json::object closing_message(const Outcome& outcome, const Audience& audience) {
  json::object fields{{"results", to_json(outcome.turns)}, {"usage", to_json(outcome.usage)}};
  try {
    if (outcome.failure) std::rethrow_exception(outcome.failure);
  } catch (const std::exception& failure) {
    fields["code"] = outcome.timed_out ? "timeout" : "model_error";
    fields["message"] = explain(failure).without_paths();
    if (outcome.failed_agent) fields["agent_id"] = *outcome.failed_agent;
    return audience.message("execution_failed", fields);
  }
  fields["final_response"] = final_response(outcome.turns);
  return audience.message("execution_complete", fields);
}

}  // namespace homeroom::agents
