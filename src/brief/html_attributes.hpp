// What an element's tag, classes and inline CSS say about its content.
#pragma once
#include <optional>
#include <string>

#include "brief/dom.hpp"
#include "brief/flow.hpp"

namespace homeroom::brief {

bool is_block_tag(std::string_view tag);
// Scripts, and the labels that Canvas adds to links when it shows a page.
bool is_not_content(const Node& element, std::string_view tag);
Look look_inside(const Node& element, std::string_view tag, Look outer);

// Empty for an address that leads nowhere outside the page, or that would run a script.
std::string address_in(const Node& element, const char* attribute);
std::optional<int> number_in(const Node& element, const char* attribute);
std::string code_language(const Node& pre);
char list_numbering(const Node& list);
bool hides_marker(const Node& item);
std::optional<bool> checkbox_of(const Node& item);

}  // namespace homeroom::brief
