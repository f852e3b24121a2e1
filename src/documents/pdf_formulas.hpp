// A PDF draws a formula as loose words and strokes. This writes it as one types it: (a + b)/2.
#pragma once
#include <span>
#include <vector>

#include "brief/document.hpp"

namespace homeroom::documents::pdf {

struct Word {
  double left, right, baseline, size;
  bool follows_space;
  brief::Span span;

  bool is_apart_from(const Word& before) const {
    return follows_space || left - before.right > size / 4;
  }
};
using Words = std::vector<Word>;

// A thin level stroke, which may be the bar of a fraction or of a root.
struct Rule {
  double left, right, middle;
};

// Makes one word of each fraction, root, exponent and index. The words are as they were drawn.
void join_formulas(Words& words, std::vector<Rule> rules);

}  // namespace homeroom::documents::pdf
