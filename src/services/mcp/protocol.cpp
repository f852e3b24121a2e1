#include "services/mcp/protocol.hpp"

#include "base/crypto.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::mcp {
namespace {

std::optional<Pattern::Match> as_encoded(std::string_view value) {
  static const Pattern encoded{R"(^=\?base64\?(.*)\?=$)"};
  return encoded.find(value);
}

}  // namespace

bool is_legacy_version(std::string_view version) {
  return std::ranges::count(legacy_versions, version) > 0;
}

std::string to_header_value(std::string_view text) {
  static const Pattern plain{"[!-~]+( [!-~]+)*"};
  if (text.empty() || (plain.matches(text) && !as_encoded(text))) return std::string{text};
  return "=?base64?" + to_base64(text) + "?=";
}

std::optional<std::string> from_header_value(std::string_view value) {
  const auto encoded = as_encoded(value);
  return encoded ? from_base64((*encoded)[1]) : std::string{value};
}

}  // namespace homeroom::mcp
