#pragma once
#include <string>

#include "base/text.hpp"

namespace homeroom::workspaces {

// A repository's, which GitHub keeps to 350 characters.
inline std::string description_of(const std::string& title, const std::string& due) {
  constexpr std::size_t longest_title = 250;
  return shorten(title, longest_title) + (due.empty() ? "" : ", due " + due);
}

}  // namespace homeroom::workspaces
