#include "search/embedding/wordpiece.hpp"

#include <utf8proc.h>

#include <array>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"

namespace homeroom::search {
namespace {

constexpr std::size_t longest_word = 100;

bool is_word_by_itself(utf8proc_int32_t code, utf8proc_category_t category) {
  const bool is_punctuation =
      code < 0x80 ? std::ispunct(code) != 0
                  : category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
  return is_punctuation || is_ideograph(code);
}

void append(std::string& text, utf8proc_int32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(reinterpret_cast<const char*>(bytes.data()),
              utf8proc_encode_char(code, bytes.data()));
}

}  // namespace

WordPiece::WordPiece(std::string_view vocabulary, Case letter_case) : case_{letter_case} {
  std::int64_t id = 0;
  for (const auto piece : lines(vocabulary)) ids_.emplace(trim(piece, "\r"), id++);
  if (!ids_.contains("[CLS]") || !ids_.contains("[SEP]") || !ids_.contains("[UNK]"))
    throw Error{Code::invalid_input,
                {"Its vocab.txt is not a WordPiece vocabulary", "Use a model of the BERT family."}};
}

// The longest piece that fits, again and again; a word with no such reading is unknown.
void WordPiece::add_word(const std::string& word, std::vector<std::int64_t>& ids) const {
  const std::size_t before = ids.size();
  for (std::size_t start = 0; start < word.size();) {
    std::string piece = (start == 0 ? "" : "##") + word.substr(start);
    std::size_t length = word.size() > longest_word ? 0 : word.size() - start;
    for (; length > 0 && !ids_.contains(piece); --length) piece.pop_back();
    if (length == 0) {
      ids.resize(before);
      return ids.push_back(ids_.at("[UNK]"));
    }
    ids.push_back(ids_.at(piece));
    start += length;
  }
}

std::vector<std::int64_t> WordPiece::encode(std::string_view text, std::size_t most) const {
  std::vector<std::int64_t> ids{ids_.at("[CLS]")};
  std::string word;
  const auto end_word = [&] { add_word(std::exchange(word, {}), ids); };
  const auto add = [&](utf8proc_int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    if (is_space(code)) return end_word();
    if (code == 0xFFFD || category >= UTF8PROC_CATEGORY_CC ||
        (case_ == Case::folded && category == UTF8PROC_CATEGORY_MN))
      return;
    if (is_word_by_itself(code, category)) end_word();
    append(word, case_ == Case::folded ? utf8proc_tolower(code) : code);
    if (is_word_by_itself(code, category)) end_word();
  };
  while (!text.empty() && ids.size() < most) {
    const Character character = first_character(text);
    text.remove_prefix(character.bytes.size());
    std::array<utf8proc_int32_t, 8> parts{static_cast<utf8proc_int32_t>(character.code)};
    const auto count = case_ == Case::folded
                           ? utf8proc_decompose_char(parts[0], parts.data(), parts.size(),
                                                     UTF8PROC_DECOMPOSE, nullptr)
                           : 1;
    for (const auto code :
         std::span{parts}.first(std::clamp<std::ptrdiff_t>(count, 0, parts.size())))
      add(code);
  }
  end_word();
  ids.resize(std::min(ids.size(), most - 1));
  ids.push_back(ids_.at("[SEP]"));
  return ids;
}

}  // namespace homeroom::search
