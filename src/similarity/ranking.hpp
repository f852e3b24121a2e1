// Scores pairs of submissions, and decides which stand out from their class.
#pragma once
#include "similarity/fingerprint.hpp"

namespace homeroom::similarity {

struct Entrant {
  Fingerprint print;
  std::uint32_t side;  // those on one side, such as a group, are not compared
};

struct Scored {
  std::uint32_t a;  // below b
  std::uint32_t b;
  float score;
  bool is_flagged = false;
};

struct Ranking {
  std::vector<Scored> pairs;       // highest first
  std::vector<float> best_scores;  // of each entrant
  double threshold = 1;
};

enum class Extent { likely_pairs, all_pairs };
// Takes the structure and vocabulary out of the entrants.
Ranking rank(std::vector<Entrant>& entrants, Extent extent);

}  // namespace homeroom::similarity
