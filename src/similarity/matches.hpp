// Finds the stretches that two submissions have in common, for a person to look at.
#pragma once
#include <unordered_map>

#include "similarity/ranking.hpp"

namespace homeroom::similarity {

struct Stretch {
  std::uint32_t file;
  std::uint32_t first_line;
  std::uint32_t last_line;
};

class Matcher {
 public:
  explicit Matcher(const std::vector<Entrant>& entrants);

  // In the order of the first. What most of the class writes alike is no match by itself.
  std::vector<std::pair<Stretch, Stretch>> matches(std::uint32_t one, std::uint32_t other) const;

 private:
  const std::vector<Entrant>& entrants_;
  std::unordered_map<Hash, std::size_t> holders_;  // of each statement's shape
};

}  // namespace homeroom::similarity
