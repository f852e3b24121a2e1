// Reads a brief written in GitHub Markdown, by way of HTML.
#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace homeroom::brief {

std::string markdown_to_html(std::string_view markdown);

struct FrontMatter {
  std::string_view fields;
  std::string_view rest;
};
std::optional<FrontMatter> front_matter_of(std::string_view markdown);

}  // namespace homeroom::brief
