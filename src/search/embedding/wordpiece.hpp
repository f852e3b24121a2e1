// BERT's tokenizer, which no Debian package has.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace homeroom::search {

class WordPiece {
 public:
  enum class Case { kept, folded };
  // One piece a line, as in vocab.txt.
  WordPiece(std::string_view vocabulary, Case letter_case);

  // With [CLS] and [SEP], which count toward `most`.
  std::vector<std::int64_t> encode(std::string_view text, std::size_t most) const;

 private:
  void add_word(const std::string& word, std::vector<std::int64_t>& ids) const;

  std::unordered_map<std::string, std::int64_t> ids_;
  Case case_;
};

}  // namespace homeroom::search
