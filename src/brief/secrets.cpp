#include "brief/secrets.hpp"

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::brief {
namespace {

// The separators may be HTML-escaped, or percent-encoded inside another address.
Pattern parameter_pattern(const std::string& names, const std::string& value) {
  const std::string ampersand = "(?:&amp;|&|\\\\u0026|%(?:25)?26)";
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

std::string without_access_parameters(std::string_view address) {
  static const Pattern secret = parameter_pattern("verifier|sf_verifier|access_token|session_token",
                                                  R"((?:[\w~+/=-]|\.[\w-]|%2B|%2F|%3D|%7E)+)");
  return without_parameter(std::string{address}, secret);
}

}  // namespace

std::string without_secrets(std::string_view text, const std::vector<std::string>& tokens) {
  // Elsewhere in text or code, "verifier" is only a word, and a short token only an example.
  static const Pattern canvas_file{
      R"((?i)(?:/|%2F|%252F)(?:files|media_\w+)(?:\\?/|%2F|%252F|\?)[!#-&(-;=?-~]*)"};
  static const Pattern long_token =
      parameter_pattern("access_token|session_token", R"([\w.~-]{24,})");
  static const Pattern canvas_token{R"(\b\d{1,6}~[A-Za-z0-9]{40,})"};
  constexpr std::size_t shortest_token = 8;

  std::string clean = canvas_file.replace(
      text, [](const auto& match) { return without_access_parameters(match[0]); });
  clean = canvas_token.replace(without_parameter(clean, long_token),
                               [](const auto&) { return "REMOVED"; });
  for (const auto& token : tokens) {
    if (token.size() >= shortest_token) clean = replace_all(clean, token, "REMOVED");
  }
  return clean;
}

void remove_secrets(Blocks& blocks, const std::vector<std::string>& tokens) {
  static const Pattern value{R"(^[\w-]+)"};
  bool follows_name = false;  // a style can start in the middle of an address
  for_each_span(blocks, [&](Span& span) {
    if (std::exchange(follows_name, span.text.ends_with("verifier="))) {
      span.text = value.replace(span.text, [](const auto&) { return "REMOVED"; });
    }
    const bool shows_address = span.text == span.link.url;
    for (std::string* url : {&span.link.url, &span.picture.url}) {
      if (!url->empty()) *url = without_secrets(without_access_parameters(*url), tokens);
    }
    span.text = shows_address ? span.link.url : without_secrets(span.text, tokens);
  });
}

}  // namespace homeroom::brief
