#include "brief/secrets.hpp"

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::brief {
namespace {

// The separators may be HTML-escaped, or percent-encoded inside another address.
Pattern parameter_pattern(const std::string& names, const std::string& value) {
  const std::string ampersand = "(?:&amp;|&|%(?:25)?26)";
  return Pattern{"(?i)(\\?|%(?:25)?3F|" + ampersand + ")(?:" + names + ")(?:=|%(?:25)?3D)" + value +
                 '(' + ampersand + "?)"};
}

std::string without_parameter(std::string text, const Pattern& parameter) {
  // A match takes the separator of the next parameter with it, so neighbours need another pass.
  while (parameter.found_in(text)) {
    text = parameter.replace(text, [](const Pattern::Match& match) {
      return match[2].empty() ? "" : std::string{match[1]};
    });
  }
  return text;
}

constexpr char token_names[] = "access_token|session_token";
constexpr char any_value[] = R"((?:[\w~+/=-]|\.[\w-]|%2B|%2F|%3D|%7E)+)";

}  // namespace

std::string without_secrets(std::string_view text, const std::vector<std::string>& tokens) {
  static const Pattern verifier = parameter_pattern("verifier|sf_verifier", any_value);
  // In running text a short value is an example, such as ?access_token=YOUR_TOKEN.
  static const Pattern long_token = parameter_pattern(token_names, R"([\w.~-]{24,})");
  static const Pattern canvas_token{R"(\b\d{1,6}~[A-Za-z0-9]{40,})"};
  constexpr std::size_t shortest_token = 8;

  std::string clean = without_parameter(without_parameter(std::string{text}, verifier), long_token);
  clean = canvas_token.replace(clean, [](const auto&) { return "REMOVED"; });
  for (const auto& token : tokens) {
    if (token.size() >= shortest_token) clean = replace_all(clean, token, "REMOVED");
  }
  return clean;
}

void remove_secrets(Blocks& blocks, const std::vector<std::string>& tokens) {
  static const Pattern token = parameter_pattern(token_names, any_value);
  for_each_span(blocks, [&](Span& span) {
    const bool shows_address = span.text == span.link.url;
    for (std::string* url : {&span.link.url, &span.picture.url}) {
      if (!url->empty()) *url = without_secrets(without_parameter(*url, token), tokens);
    }
    span.text = shows_address ? span.link.url : without_secrets(span.text, tokens);
  });
}

}  // namespace homeroom::brief
