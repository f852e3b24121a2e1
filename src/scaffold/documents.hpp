// Starts a Jupyter notebook or an R Markdown file.
#pragma once
#include <string>

#include "base/json.hpp"

namespace homeroom::scaffold {

struct Heading {
  std::string title;
  std::string summary;
};

// `code` has the imports and stubs, as the language's source.mustache takes them.
std::string notebook(const Heading& heading, const json::object& code);
std::string r_markdown(const Heading& heading, json::object code);

}  // namespace homeroom::scaffold
