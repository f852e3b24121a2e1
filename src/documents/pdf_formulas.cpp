#include "documents/pdf_formulas.hpp"

#include <algorithm>
#include <cmath>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "documents/pdf_boxes.hpp"

namespace homeroom::documents::pdf {
namespace {

using Run = std::span<const Word>;

std::string text_of(Run words) {
  std::string text;
  for (std::size_t index = 0; index < words.size(); ++index)
    text += (index > 0 && words[index].is_apart_from(words[index - 1]) ? " " : "") +
            words[index].span.text;
  return text;
}

std::string grouped(const std::string& text) {
  static const Pattern atom{
      R"([\d.]+|√?(\pL|\pL{3,}|\d+|\([^()]*\))([_^](\w+|\([^()]*\))|!)?|[^\pL\d]{1,3}|\pL\d+)"};
  return atom.matches(text) ? text : '(' + text + ')';
}

// 1 if it is an exponent of the base, -1 if it is an index, and otherwise 0.
int script_level(const Word& base, const Word& before, const Word& word) {
  const double rise = (base.baseline - word.baseline) / base.size;
  constexpr std::size_t longest_base = 300;
  if (word.size >= 0.85 * base.size || base.span.text.size() > longest_base ||
      one_of(base.span.text, {"(", "[", "{"}) || word.left < base.right - base.size ||
      word.left > before.right + (base.size / 3))
    return 0;
  return rise > 0.2 && rise < 0.9 ? 1 : rise < -0.1 && rise > -0.5 ? -1 : 0;
}

std::string script_after(const std::string& base, int level, const std::string& text) {
  static const Pattern plain_exponent{R"(st|nd|rd|th|[′″◦°®™]+)"};
  // A number after letters is left bare, so that CO2 is found by its name.
  static const Pattern plain_index{R"([^^]*\pL \d+)"};
  static const Pattern simple{R"([\d.]+|.)"};
  if (level > 0 ? plain_exponent.matches(text) : plain_index.matches(base + ' ' + text))
    return text;
  return (level > 0 ? '^' : '_') + (simple.matches(text) ? text : '(' + text + ')');
}

Words with_scripts_joined(Run words) {
  static const Pattern runs_together{R"([_^][\pL\d.]+ [\pL\d])"};
  Words joined;
  bool follows_script = false;
  for (auto next = words.begin(); next != words.end();) {
    const int level = joined.empty() ? 0 : script_level(joined.back(), joined.back(), *next);
    if (level == 0 || !next->span.link.empty()) {
      const bool needs_space =
          std::exchange(follows_script, false) &&
          runs_together.found_in(joined.back().span.text + ' ' + next->span.text);
      joined.push_back(*next++);
      joined.back().follows_space |= needs_space;
      continue;
    }
    Word& base = joined.back();
    const auto start = next++;
    while (next != words.end() && (script_level(base, next[-1], *next) == level ||
                                   script_level(*start, next[-1], *next) != 0))
      ++next;
    base.span.text +=
        script_after(base.span.text, level, text_of(with_scripts_joined({start, next})));
    base.right = std::max(base.right, next[-1].right);
    follows_script = true;
  }
  return joined;
}

std::string term_of(Run words) { return grouped(text_of(with_scripts_joined(words))); }

// How far the words stop short of each end of the rule.
std::pair<double, double> margins_of(Run words, const Rule& rule) {
  return {std::ranges::min(words, {}, &Word::left).left - rule.left,
          rule.right - std::ranges::max(words, {}, &Word::right).right};
}

bool is_root_sign(const Word& word, const Rule& rule) {
  return word.span.text == "√" && std::abs(word.right - rule.left) < word.size / 4;
}

void join_at(const Rule& rule, Words& words) {
  const auto is_within = [&](const Word& word, double side) {
    const double distance = side * (word.baseline - rule.middle);
    return word.left > rule.left - 2 && word.right < rule.right + 2 && distance > 0 &&
           distance < 4 * word.size;
  };
  const auto is_above = [&](const Word& word) { return is_within(word, -1); };
  const auto is_below = [&](const Word& word) { return is_within(word, 1); };
  const auto last = std::ranges::adjacent_find(words, [&](const Word& one, const Word& next) {
    return is_below(next) && (is_above(one) || is_root_sign(one, rule));
  });
  if (last == words.end()) return;
  const auto goes_on = [](const Word& one, const Word& next) {
    return next.left > one.left - next.size && next.baseline < one.baseline + next.size;
  };
  auto end = last + 2;
  while (end != words.end() && is_below(*end) && goes_on(end[-1], *end)) ++end;
  const Run below{last + 1, end};
  const Word largest = std::ranges::max(below, {}, &Word::size);
  auto start = last;
  Word whole{rule.left, rule.right, largest.baseline, largest.size};
  if (is_root_sign(*last, rule)) {
    whole.left = last->left;
    whole.span = brief::plain("√" + term_of(below));
  } else {
    while (start != words.begin() && is_above(start[-1]) && goes_on(start[-1], *start)) --start;
    const Run above{start, last + 1};
    // The bar is level with the minus signs beside it.
    const auto is_beside = [&](const Word& word) {
      return std::abs(word.baseline - (word.size / 4) - rule.middle) < word.size / 6;
    };
    const Word* before = start != words.begin() && is_beside(start[-1]) ? &start[-1] : nullptr;
    const Word* after = end != words.end() && is_beside(*end) ? &*end : nullptr;
    const Word* beside = before != nullptr ? before : after;
    const auto [above_left, above_right] = margins_of(above, rule);
    const auto [below_left, below_right] = margins_of(below, rule);
    const double slack = largest.size / 3;
    std::string text = term_of(above) + '/' + term_of(below);
    // A table's rule is longer than its rows, and an underlined title has words and stands alone.
    if (std::abs(above_left - above_right) > slack || std::abs(below_left - below_right) > slack ||
        std::min(above_left, below_left) > slack || (beside == nullptr && has_words(text)))
      return;
    static const Pattern factor{R"(^[\pL\d(√])"};
    static const Pattern number{R"(\d$)"};
    if ((after != nullptr && after->left < rule.right + slack &&
         factor.found_in(after->span.text) && !has_words(after->span.text)) ||
        (before != nullptr && number.found_in(before->span.text)))
      text = '(' + text + ')';
    whole.size = beside != nullptr ? beside->size : largest.size;
    whole.baseline = rule.middle + (whole.size / 4);
    whole.span = brief::plain(text);
  }
  whole.follows_space = start != words.begin() && whole.left > start[-1].right + (whole.size / 5);
  if (end != words.end()) end->follows_space = end->left > whole.right + (whole.size / 5);
  *start = std::move(whole);
  words.erase(start + 1, end);
}

// TeX draws an underscore as a short stroke on the line.
bool join_at_underscore(const Rule& rule, Words& words) {
  const auto before = std::ranges::adjacent_find(words, [&](const Word& one, const Word& next) {
    return std::abs(one.baseline - rule.middle) < 1 && std::abs(next.baseline - rule.middle) < 1 &&
           std::abs(rule.left - one.right) < one.size / 4 &&
           std::abs(next.left - rule.right) < one.size / 4 &&
           rule.right - rule.left < 0.6 * one.size;
  });
  if (before == words.end()) return false;
  before->span.text += '_' + before[1].span.text;
  before->right = before[1].right;
  words.erase(before + 1);
  return true;
}

// The limits of a displayed sum are drawn above and below it, and become its scripts.
Words with_limits_joined(Words words) {
  Words joined;
  for (auto next = words.begin(); next != words.end();) {
    Word sign = std::move(*next++);
    if (one_of(sign.span.text, {"∑", "∏", "⋃", "⋂"})) {
      const auto is_limit = [&](const Word& word, double side) {
        const double distance = side * (word.baseline - sign.baseline) / sign.size;
        return distance > 0.7 && distance < 2 && word.size < 0.85 * sign.size &&
               word.left > sign.left - (2 * sign.size) && word.right < sign.right + (2 * sign.size);
      };
      Words upper;
      Words lower;
      for (; !joined.empty() && is_limit(joined.back(), -1); joined.pop_back())
        upper.insert(upper.begin(), joined.back());
      for (; next != words.end() && (is_limit(*next, -1) || is_limit(*next, 1)); ++next)
        (is_limit(*next, 1) ? lower : upper).push_back(*next);
      for (auto [mark, limit] : {std::pair{'_', &lower}, std::pair{'^', &upper}}) {
        if (limit->empty()) continue;
        std::string text = text_of(with_scripts_joined(*limit));
        std::erase(text, ' ');
        sign.span.text += mark + grouped(text);
      }
    }
    joined.push_back(std::move(sign));
  }
  return joined;
}

// A tall bar is a pile of short ones.
Words with_bars_joined(const Words& words) {
  Words joined;
  for (auto next = words.begin(); next != words.end();) {
    Word& first = joined.emplace_back(*next++);
    if (!one_of(first.span.text, {"|", "‖"})) continue;
    next = std::find_if_not(next, words.end(), [&](const Word& each) {
      return each.span.text == first.span.text && std::abs(each.left - first.left) < 0.5 &&
             std::abs(each.baseline - first.baseline) < 4 * first.size;
    });
    first.baseline = (first.baseline + next[-1].baseline) / 2;
  }
  return joined;
}

}  // namespace

void join_formulas(Words& words, std::vector<Rule> rules) {
  // The inner ones come first.
  std::ranges::sort(rules, {}, [](const Rule& rule) { return rule.right - rule.left; });
  words = with_limits_joined(with_bars_joined(words));
  for (const Rule& rule : rules) {
    if (!join_at_underscore(rule, words)) join_at(rule, words);
  }
  words = with_scripts_joined(words);
}

}  // namespace homeroom::documents::pdf
