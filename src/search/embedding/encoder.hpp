// Turns text into a vector of length 1, so that texts of like meaning have a large dot product.
#pragma once
#include "search/embedding/model_files.hpp"
#include "search/embedding/network.hpp"
#include "search/embedding/wordpiece.hpp"

namespace homeroom::search {

class Encoder {
 public:
  Encoder(const ModelFiles& files, const std::filesystem::path& cache);

  const std::string& identity() const { return identity_; }
  // Thread-safe. Only the first 256 tokens count, as when the model was trained.
  std::vector<float> embed(std::string_view text);

 private:
  std::string identity_;
  WordPiece tokenizer_;
  Network network_;
};

}  // namespace homeroom::search
