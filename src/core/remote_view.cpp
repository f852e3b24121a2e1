#include "core/remote_view.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/file_set.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom {
namespace {

bool is_our_fault(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  return error == nullptr || error->code() == Code::internal;
}

std::string without_paths(const std::string& text) {
  static const Pattern path{R"((^|[\s("])/(?:[^\s/]+/)+)"};
  return path.replace(text, [](const Pattern::Match& match) { return std::string{match[1]}; });
}

// Messages are written for the command line.
std::string for_programs(const std::string& message) {
  static const Pattern local_advice{R"([^.]*--(brief|to|course-export) [^.]*\.)"};
  static const Pattern flag{R"(`[^`]*`|(^|\s)--([a-z][-a-z]*))"};
  static const Pattern again{"([Rr]un|try) the same command again"};
  std::string text = local_advice.replace(without_paths(message), [](const auto&) { return ""; });
  text = again.replace(
      text, [](const auto& match) { return match[1] == "Run" ? "Try again" : "try again"; });
  for (const auto& [command, route] : {std::pair{"list-courses", "GET /courses"},
                                       {"list-assignments", "GET /courses/{id}/assignments"},
                                       {"list-documents", "GET /courses/{id}/documents"},
                                       {"ingest-pdf", "POST /courses/{id}/documents/ingest"}})
    text = replace_all(text, fmt::format("`homeroom {}`", command), route);
  for (const char* command : {"`homeroom adjust --score`", "`homeroom adjust`"})
    text = replace_all(text, command, "an adjustment of the total");
  return flag.replace(text, [](const auto& match) {
    return match[2].empty() ? std::string{match[0]}
                            : std::string{match[1]} + replace_all(match[2], "-", "_");
  });
}

}  // namespace

Error as_told_to(const Context& context, const std::exception& failure) {
  Error error = as_error(failure);
  if (!context.identity().is_remote) return error;
  if (is_storage_failure(error)) {
    context.progress()(notice("error: " + explain(error)));
    return {error.code(),
            error.code() == Code::disk_full
                ? Explanation{"The server's disk is full", "Tell its operator, then try again."}
                : Explanation{"The server cannot reach its database", "Try again in a minute."}};
  }
  if (is_our_fault(failure)) {
    const std::string mark = random_token().substr(0, 8);
    context.progress()(notice(fmt::format("error {}: {}", mark, explain(error))));
    return {
        Code::internal,
        {"The server failed", fmt::format("Try again, or ask its operator about error {}.", mark)}};
  }
  const bool is_users_token = error.code() == Code::credentials &&
                              error.remedy().contains("homeroom login") &&
                              context.settings().get("CREDENTIAL_ENCRYPTION_KEY");
  if (!is_users_token)
    return {error.code(), {for_programs(error.what()), for_programs(error.remedy())}};
  const bool is_sign_in =
      !context.identity().account || std::string_view{error.what()}.contains("Canvas");
  return {error.code(),
          {error.what(), is_sign_in ? "Sign in again, with a token that works."
                                    : "Give one that works, under Account or with PUT /account."}};
}

std::string as_told_to(const Context& context, const std::string& failure) {
  return context.identity().is_remote ? for_programs(failure) : failure;
}

void hide_paths(json::value& result) {
  if (auto* items = result.if_array()) std::ranges::for_each(*items, hide_paths);
  if (!result.is_object()) return;
  const bool is_ungraded = string_at(result, "/status") == "not_graded";
  for (auto& field : result.get_object()) {
    json::value& value = field.value();
    if (one_of(field.key(), {"storage_path", "criteria_file"})) {
      value = nullptr;
    } else if (field.key() == "reason" && value.is_string() &&
               (is_ungraded || result.get_object().contains("action"))) {
      value = for_programs(string_at(value, ""));
    } else if (field.key() == "source_path" && string_at(value, "").starts_with('/')) {
      value = file_name_of(string_at(value, ""));
    } else if (one_of(field.key(), {"warnings", "recommendations", "prompts"}) &&
               value.is_array()) {
      for (json::value& warning : value.get_array()) warning = for_programs(string_at(warning, ""));
    } else if (!one_of(field.key(),
                       {"response", "schema", "tool_schema", "submission"})) {  // others' words
      hide_paths(value);
    }
  }
}

}  // namespace homeroom
