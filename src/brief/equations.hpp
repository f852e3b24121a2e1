// The LaTeX behind the several ways in which Canvas pages hold equations.
#pragma once
#include <optional>
#include <string>

#include "brief/dom.hpp"

namespace homeroom::brief {

// Empty if the element is not an equation.
std::optional<std::string> latex_of(const Node& element, std::string_view tag);
// Canvas and MathJax put a second copy of an equation beside it, to be seen or to be read aloud.
bool is_copy_of_equation(const Node& element);

}  // namespace homeroom::brief
