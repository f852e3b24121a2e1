#include "workflow/remote_view.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/file_set.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::workflow {
namespace {

bool is_our_fault(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  return error == nullptr || error->code() == Code::internal;
}

std::string without_paths(const std::string& text) {
  static const Pattern path{R"((^|[\s("])/(?:[^\s/]+/)+)"};
  return path.replace(text, [](const Pattern::Match& match) { return std::string{match[1]}; });
}

}  // namespace

Error as_told_to(const Context& context, const std::exception& failure) {
  const Error error = as_error(failure);
  if (!context.identity().is_remote) return error;
  if (is_our_fault(failure)) {
    const std::string mark = random_token().substr(0, 8);
    context.progress()(notice(fmt::format("error {}: {}", mark, explain(error))));
    return {
        Code::internal,
        {"The server failed", fmt::format("Try again, or ask its operator about error {}.", mark)}};
  }
  const bool is_own_token = error.code() == Code::credentials && context.identity().account &&
                            error.remedy().contains("homeroom login");
  return {error.code(),
          {without_paths(error.what()),
           is_own_token
               ? "Sign in again for Canvas, or give a GitHub or Notion token with PUT /account."
               : without_paths(error.remedy())}};
}

void hide_paths(json::value& result) {
  if (auto* items = result.if_array()) std::ranges::for_each(*items, hide_paths);
  if (!result.is_object()) return;
  const bool is_ungraded = string_at(result, "/status") == "not_graded";
  for (auto& field : result.get_object()) {
    json::value& value = field.value();
    if (one_of(field.key(), {"storage_path", "criteria_file"})) {
      value = nullptr;
    } else if (field.key() == "reason" && is_ungraded) {
      value = without_paths(string_at(value, ""));
    } else if (field.key() == "source_path" && string_at(value, "").starts_with('/')) {
      value = file_name_of(string_at(value, ""));
    } else if (one_of(field.key(), {"warnings", "prompts"}) && value.is_array()) {
      for (json::value& warning : value.get_array())
        warning = without_paths(string_at(warning, ""));
    } else {
      hide_paths(value);
    }
  }
}

}  // namespace homeroom::workflow
