// Between people's text and FTS5's, so that a query is never read as syntax.
#pragma once
#include <string>
#include <string_view>

namespace homeroom::search {

// Matches any of its words but the commonest of English; of a long text, those that it uses most.
// Empty if it has no words.
std::string match_expression(std::string_view query);

// FTS5 cannot find words in Chinese or Japanese, so each character is indexed as one.
std::string with_word_breaks(std::string_view text);
std::string without_word_breaks(std::string_view text);

}  // namespace homeroom::search
