// The part of a passage that shows why it was found.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "base/described.hpp"

namespace homeroom::search {

// In characters of the excerpt; the end is not included.
struct Highlight {
  std::int64_t start = 0;
  std::int64_t end = 0;
};
BOOST_DESCRIBE_STRUCT(Highlight, (), (start, end))

struct Excerpt {
  std::string text;  // one line of at most 400 characters
  std::vector<Highlight> highlights;
};

constexpr char match_opens = '\x02';
constexpr char match_closes = '\x03';
Excerpt excerpt_of(std::string_view marked_text);

}  // namespace homeroom::search
