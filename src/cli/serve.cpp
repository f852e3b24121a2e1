#include <fmt/core.h>

#include "base/codec.hpp"
#include "cli/command.hpp"
#include "server/server.hpp"
#include "workflow/credentials.hpp"

namespace homeroom::cli {
namespace {

struct ServeInput {
  std::optional<std::string> host;
  std::optional<std::int64_t> port;
  std::optional<std::int64_t> socket_port;
  std::optional<std::string> replay;
};
BOOST_DESCRIBE_STRUCT(ServeInput, (), (host, port, socket_port, replay))

std::uint16_t port_number(std::int64_t number) {
  if (number <= UINT16_MAX) return number;
  throw Error{Code::usage,
              {fmt::format("There is no port {}", number),
               "Use one up to 65535, or 0 for any that is free."}};
}

int run(Console& console, const Call& call) {
  const auto input = from_json<ServeInput>(call.input);
  workflow::Context context = open_context(console);
  server::Options options = server::Options::from(context.settings());
  options.host = input.host.value_or(options.host);
  options.port = port_number(input.port.value_or(options.port));
  options.socket_port = port_number(input.socket_port.value_or(options.socket_port));
  if (input.replay) {
    options.transcript = agents::read_transcript(*input.replay);
    console.warn(fmt::format("Every reply is scripted in {}; no model is asked.", *input.replay));
  } else if (!workflow::has_model(context.settings())) {
    console.warn(
        "No model is set, so every run will fail. Set OPENAI_API_KEY or OPENAI_BASE_URL, or use "
        "--replay.");
  }
  server::serve(context, options);
  return 0;
}

}  // namespace

Command serve_command() {
  const json::object number{{"type", "integer"}};
  return {
      "serve",
      "Serve the agent socket, until Ctrl-C",
      {"homeroom serve", "homeroom serve --replay examples/grader/grader_transcript.json"},
      {{{"host", "The address to listen on; any but localhost needs HOMEROOM_SERVE_TOKEN", "HOST"}},
       {{"port", "For HTTP; 8000 by default", "N"}, number},
       {{"socket_port", "For the agent socket; 8765 by default", "N"}, number},
       {{"replay", "Take every reply from a scripted transcript, with no model", "FILE"}}},
      run};
}

}  // namespace homeroom::cli
