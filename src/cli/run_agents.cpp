#include <fmt/core.h>

#include <map>

#include "agents/flow_files.hpp"
#include "agents/questions.hpp"
#include "agents/transcript.hpp"
#include "base/codec.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "core/context.hpp"
#include "services/llm/client.hpp"

namespace homeroom::cli {
namespace {

using agents::Answer;
using agents::Closing;

struct RunInput {
  std::optional<std::string> initialize;
  std::optional<std::string> execute;
  std::optional<std::string> replay;
};
BOOST_DESCRIBE_STRUCT(RunInput, (), (initialize, execute, replay))

// Shows a run as it goes, and puts its questions to the user.
class Stage {
 public:
  Stage(Console& console, bool wants_json, agents::Replay* replay)
      : console_{console}, wants_json_{wants_json}, replay_{replay} {}

  agents::Audience audience() {
    return {.stamp = agents::new_stamp(replay_ != nullptr),
            .tell = std::bind_front(&Stage::tell, this),
            .ask = std::bind_front(&Stage::ask, this),
            .wants_deltas = console_.message_style().is_terminal};
  }

 private:
  void tell(const json::value& message) {
    const std::lock_guard lock{mutex_};
    const std::string type = string_at(message, "/type");
    if (type == "agent_started") written_[agents::speaker_of(message)] = 0;
    if (type == "agent_delta")
      written_[agents::speaker_of(message)] = message.at("offset").to_number<std::size_t>();
    if (type == "agent_response") {
      written_.erase(agents::speaker_of(message));
      if (!wants_json_)
        unprinted_ += section(agents::speaker_of(message), string_at(message, "/content"),
                              console_.output_style());
    }
    // The others of a group go on while one asks, and must not write over its question.
    if (!is_asking_) catch_up();
  }

  void catch_up() {
    if (!unprinted_.empty()) console_.print(std::exchange(unprinted_, {}));
    std::vector<std::string> writers;
    writers.reserve(written_.size());
    for (const auto& [name, characters] : written_)
      writers.push_back(characters == 0
                            ? name + " is reading"
                            : fmt::format("{} has written {} characters", name, characters));
    if (!writers.empty()) console_.show_progress(join(writers, "; "));
  }

  static std::string section(const std::string& heading, std::string_view text,
                             const OutputStyle& style) {
    return fmt::format("{}\n\n{}\n\n", coloured("## " + heading, Tone::good, style),
                       printable(trim(text)));
  }

  void set_asking(bool is_asking) {
    const std::lock_guard lock{mutex_};
    is_asking_ = is_asking;
  }

  Answer ask(const json::value& request, const Cancellation& cancellation) {
    set_asking(true);
    const std::shared_ptr<void> afterwards{nullptr, [&](void*) { set_asking(false); }};
    const std::string draft = agents::take_question(string_at(request, "/original_response")).text;
    console_.say(fmt::format(
        "{}{} {}\n",
        section(agents::speaker_of(request) + ", so far", draft, console_.message_style()),
        coloured("It asks:", Tone::caution, console_.message_style()),
        printable(string_at(request, "/question"))));
    if (const auto scripted = replay_ != nullptr ? replay_->next_answer() : std::nullopt) {
      console_.say(fmt::format("Answer (scripted): {}\n\n", printable(*scripted)));
      return {Closing::answered, *scripted};
    }
    const auto line = console_.wait_for_line("Answer, or press Enter to skip:", cancellation);
    return line ? Answer{Closing::answered, *line} : Answer{Closing::no_input};
  }

  Console& console_;
  bool wants_json_;
  agents::Replay* replay_;
  std::mutex mutex_;
  bool is_asking_ = false;
  std::string unprinted_;
  std::map<std::string, std::size_t> written_;  // by each agent that is at work
};

int run_agents(Console& console, const Call& call) {
  const auto input = from_json<RunInput>(call.input);
  std::vector<std::filesystem::path> files;
  for (const auto& file : {input.initialize, input.execute}) {
    if (file) files.emplace_back(*file);
  }
  std::optional<agents::Replay> replay;
  if (input.replay) {
    agents::Transcript transcript = agents::read_transcript(*input.replay);
    if (files.empty()) files = transcript.payloads;
    replay.emplace(std::move(transcript));
  }
  if (files.empty()) {
    throw Error{
        Code::usage,
        {"No agents were named", "Run it as `homeroom run-agents INITIALIZE.json EXECUTE.json`."}};
  }
  Context context = open_context(console);
  const auto limits = agents::Limits{context.settings()};
  const agents::Flow flow = agents::read_flow_files(files, limits);
  std::optional<llm::Client> client;
  if (!replay) client.emplace(context.http(), context.model());

  Stage stage{console, call.wants_json(), replay ? &*replay : nullptr};
  const agents::Audience audience = stage.audience();
  const auto outcome =
      agents::run_flow(flow, replay ? static_cast<llm::Chat&>(*replay) : *client, limits, audience);
  if (call.wants_json()) console.print(pretty_json(agents::closing_message(outcome, audience)));
  if (outcome.failure) std::rethrow_exception(outcome.failure);
  console.say(
      replay ? fmt::format("Every reply was scripted in {}; no model was asked.\n", *input.replay)
             : fmt::format("{} to {}: {} tokens in, {} out.\n",
                           counted(outcome.usage.calls, "call"), one_line(client->model().name),
                           outcome.usage.prompt_tokens, outcome.usage.completion_tokens));
  return 0;
}

}  // namespace

Command run_agents_command() {
  return {"run-agents",
          "Run a flow of agents in the terminal",
          {"homeroom run-agents examples/grader/grader_initialize.json "
           "examples/grader/grader_execute.json",
           "homeroom run-agents --replay examples/grader/grader_transcript.json"},
          {{{.name = "initialize",
             .help = "The agents",
             .placeholder = "INITIALIZE.json",
             .positional = true}},
           {{.name = "execute",
             .help = "The question and the flow",
             .placeholder = "EXECUTE.json",
             .positional = true}},
           {{"replay", "Take every reply from a scripted transcript, with no model", "FILE"}},
           json_switch()},
          run_agents};
}

}  // namespace homeroom::cli
