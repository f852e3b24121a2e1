// Lays a view out: aligned for a terminal, tab-separated and uncut for a pipe.
#pragma once
#include <string>

#include "core/view.hpp"

namespace homeroom::cli {

struct OutputStyle {
  bool is_terminal = false;
  bool has_colour = false;
  std::size_t width = 80;
};

std::string lay_out(const View& view, const OutputStyle& style, Instant time = now());
std::string coloured(const std::string& text, Tone tone, const OutputStyle& style);

}  // namespace homeroom::cli
