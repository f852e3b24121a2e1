#include "interop/delegation/handoff.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "core/wording.hpp"
#include "interop/delegation/tool_choice.hpp"
#include "services/mcp/client.hpp"

namespace homeroom::delegation {
namespace {

using tasks::StepStatus;

std::optional<Errors> errors_in(const json::value& response) {
  if (value_at(response, "/passed") == false && value_at(response, "/summary").is_string())
    return Errors{string_at(response, "/summary")};
  if (const json::value& error = value_at(response, "/error"); !error.is_null() && error != false)
    return Errors{"The agent reported a failure: " + shorten(compact_json(error), 1000)};
  if (string_at(response, "/resultType") == "input_required")
    return Errors{"The agent wants input that Homeroom cannot give."};
  if (value_at(response, "/isError") != true &&
      value_at(response, "/structuredContent/passed") != false)
    return std::nullopt;
  return Errors{"The agent reported a failure: " + shorten(one_line(mcp::text_of(response)), 1000)};
}

}  // namespace

Handoff::Handoff(Context& context, const Request& request, Work work)
    : context_{context},
      work_{std::move(work)},
      target_{resolve(context, request)},
      policy_{judge(context, target_)} {}

std::unique_ptr<mcp::ToolSource> Handoff::connect() {
  const auto& [request, candidate, connection_id, connection_url] = target_;
  const Options options = Options::from(context_.settings());
  if (candidate.source == Source::built_in)
    return built_in_agent(context_, request.family, work_.project);
  if (candidate.source == Source::fallback) {
    throw Error{Code::usage,
                {fmt::format("No {} agent has the id \"{}\"", name_of(request.family),
                             request.agent_id.value_or("")),
                 "Use an id that discovery lists, or give a connection."}};
  }
  if (request.connection_url) {
    // Turning the allowlist off does not open the server's own network to every user.
    const bool must_be_public =
        context_.identity().account && !is_listed(options.connection_urls, request.connection_url);
    return std::make_unique<mcp::Client>(
        context_.http(),
        mcp::Address{.url = mcp::server_url(*request.connection_url),
                     .must_be_public = must_be_public,
                     .cancellation = {.deadline = deadline_after(options.step_time)}});
  }
  auto service = smithery_service(context_.settings(), options.step_time);
  if (!service) {
    throw Error{Code::usage,
                {compose("{} has no address, and Smithery is not set up", candidate.name),
                 compose("Give a connection URL, use the agent homeroom-{}, or have the operator "
                         "set SMITHERY_API_KEY.",
                         name_of(request.family))}};
  }
  service->is_callers_own = !context_.identity().account;
  return smithery::connect(context_.http(), *service, *connection_id,
                           request.connection_id
                               ? std::nullopt
                               : std::optional<std::string>{candidate.invocation.qualified_name});
}

ToolSelection Handoff::selection_of(const json::value& tool) const {
  return {string_at(tool, "/name"), schema_of_tool(tool).as_object(), target_.connection_id,
          target_.connection_url};
}

ToolSelection Handoff::inspect() {
  return selection_of(choose_tool(connect()->tools(), target_.request));
}

Delegated Handoff::ended(StepStatus status, std::optional<Errors> errors,
                         json::value response) const {
  const auto& [request, candidate, connection_id, connection_url] = target_;
  Delegated result{.status = status,
                   .subtask_id = step_id_of(request.family),
                   .agent = {candidate.agent_id, candidate.name, candidate.source,
                             candidate.protocols, connection_id, connection_url},
                   .request_summary = {request.tool_name, request.tool_name,
                                       std::ssize(work_.arguments.at("artifacts").as_array()),
                                       string_at(work_.arguments, "/assignment/name")},
                   .errors = std::move(errors),
                   .policy = policy_,
                   .timing = {started_at_, now()}};
  (request.family == Family::execution ? result.execution : result.validation) =
      Outcome{status, std::move(response)};
  return result;
}

Delegated Handoff::cut_off() const {
  return ended(StepStatus::failed,
               Errors{"Homeroom was stopped while the agent worked, so what it did is unknown. "
                      "Resume the task to call it again."});
}

Delegated Handoff::run() try {
  if (!policy_.allowed) return ended(StepStatus::blocked, Errors{why_blocked(policy_)});
  context_.progress()("Waiting for " + target_.candidate.name);
  const auto agent = connect();
  const json::value tool = choose_tool(agent->tools(), target_.request);
  const json::value response = agent->call(tool, arguments_for(tool, work_.arguments));
  const auto errors = errors_in(response);
  Delegated result = ended(errors ? StepStatus::failed : StepStatus::completed, errors, response);
  result.request_summary.tool_name = string_at(tool, "/name");
  if (!errors) {
    result.tool_selection = selection_of(tool);
    result.tool_schema = result.tool_selection->schema;
  }
  return result;
} catch (const std::exception& failure) {
  return ended(StepStatus::failed, Errors{explain_to(context_, as_told_to(context_, failure))});
}

}  // namespace homeroom::delegation
