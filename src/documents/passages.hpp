// Cuts a document into the passages that search finds.
#pragma once
#include "base/described.hpp"
#include "documents/document.hpp"

namespace homeroom::documents {

struct Passage {
  std::string section;
  std::optional<std::int64_t> page;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Passage, (), (section, page, text))

// Of about equal length within a section, cut between sentences, and never across a page.
std::vector<Passage> passages_of(const Document& document, std::size_t most_characters);

}  // namespace homeroom::documents
