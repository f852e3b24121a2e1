#include "search/embedding/encoder.hpp"

#include <cmath>
#include <numeric>

#include "base/files.hpp"
#include "base/json.hpp"

namespace homeroom::search {
namespace {

constexpr std::size_t most_tokens = 256;

WordPiece read_tokenizer(const fs::path& folder) {
  const fs::path file = folder / "tokenizer_config.json";
  const json::value config =
      parse_json(fs::exists(file) ? read_file(file, limits::reply_bytes) : "").value_or(nullptr);
  return {read_file(folder / "vocab.txt", limits::reply_bytes),
          value_at(config, "/do_lower_case") == false ? WordPiece::Case::kept
                                                      : WordPiece::Case::folded};
}

}  // namespace

Encoder::Encoder(const ModelFiles& files, const fs::path& cache)
    : identity_{files.identity()},
      tokenizer_{read_tokenizer(files.folder)},
      network_{files.network(), cache} {}

std::vector<float> Encoder::embed(std::string_view text) {
  std::vector<float> vector = network_.mean_output(tokenizer_.encode(text, most_tokens));
  const float length =
      std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0F));
  for (float& each : vector) each = std::isnormal(length) ? each / length : 0;
  return vector;
}

}  // namespace homeroom::search
