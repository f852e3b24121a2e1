#include "courses/material/relevance.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/assets.hpp"
#include "base/codec.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "brief/plain_text.hpp"
#include "courses/material/course_hit.hpp"

namespace homeroom::courses {
namespace {

// The same for a line in a brief and in a passage.
std::string key_of_line(std::string_view line) {
  std::string key;
  for (const char byte : ascii_lower(line)) {
    if ((byte >= 'a' && byte <= 'z') || byte < 0) key += byte;
  }
  return key;
}

using WordSet = std::set<std::string, std::less<>>;

WordSet words_of_asset(std::string_view name) {
  const auto words = split(asset(name), " \n");
  return {words.begin(), words.end()};
}

// Dates, deadlines and instructions, which any course has whatever its subject.
bool is_coursework_word(std::string_view lower) {
  static const WordSet words = words_of_asset("search/brief_words.txt");
  return words.contains(lower) ||
         (lower.ends_with('s') && words.contains(lower.substr(0, lower.size() - 1)));
}

struct Wording {
  explicit Wording(std::string_view text) {
    static const WordSet common = words_of_asset("search/common_words.txt");
    static const Pattern word{R"(\pL{2,})"};
    for (const auto each : word.occurrences(text, 20'000)) {
      const std::string lower = ascii_lower(each);
      if (common.contains(lower)) continue;
      words.push_back(lower);
      if (is_coursework_word(lower)) {
        ++coursework;
      } else if (lower.size() > 2) {
        const std::string topic{
            prefix_of_bytes(lower.ends_with('s') ? lower.substr(0, lower.size() - 1) : lower, 6)};
        ++uses[topic];
        if (lower.size() > 3) topics.insert(topic);
      }
    }
  }

  bool is_about_coursework() const { return coursework > 3 && 4 * coursework > words.size(); }

  std::set<std::string> phrases() const {
    std::set<std::string> found;
    for (std::size_t end = 3; end < words.size(); ++end)
      found.insert(words[end - 3] + words[end - 2] + words[end - 1] + words[end]);
    return found;
  }

  // A vector of length 1. A word counts for less the more of the course's briefs have it.
  std::map<std::string, double> weights(const std::map<std::string, int>& other_briefs = {}) const {
    std::map<std::string, double> all;
    double squares = 0;
    for (const auto& [topic, count] : uses) {
      const auto others = other_briefs.find(topic);
      all[topic] = (1 + std::log(count)) / (others == other_briefs.end() ? 1 : 1 + others->second);
      squares += all[topic] * all[topic];
    }
    for (auto& [topic, weight] : all) weight /= std::sqrt(squares);
    return all;
  }

  std::vector<std::string> words;
  std::map<std::string, int> uses;
  std::size_t coursework = 0;    // how many of them
  std::set<std::string> topics;  // the first letters of the others
};

std::size_t count_in(const std::set<std::string>& some, const std::set<std::string>& all) {
  return std::ranges::count_if(some, [&](const std::string& each) { return all.contains(each); });
}

}  // namespace

Relevance::Relevance(search::Materials& materials, const canvas::Assignment& assignment,
                     const brief::Blocks& brief)
    : assignment_id_{assignment.id} {
  std::set<canvas::Id> teaching;
  std::map<std::string, int> other_briefs;
  for (const search::Source& source : materials.sources(search::Shelf::modules)) {
    const auto item = from_json<ItemDetails>(source.details);
    if (item.assignment_id == assignment.id) own_modules_.insert(item.module_id);
    if (one_of(item.item_type, {"Page", "File"})) teaching.insert(item.module_id);
    const auto material = item.has_text && item.assignment_id != assignment.id
                              ? materials.find(source.shelf, source.key)
                              : std::nullopt;
    std::set<std::string> keys;
    std::string brief_text;
    for (const documents::Passage& passage :
         material ? material->passages : std::vector<documents::Passage>{}) {
      for (const auto line : lines(passage.text)) keys.insert(key_of_line(line));
      if (item.assignment_id) brief_text += passage.text + '\n';
    }
    for (const auto& [topic, count] : Wording{brief_text}.uses) ++other_briefs[topic];
    // A page that two modules list is one page.
    if (!item.page.empty() && !repeats_.emplace("/" + item.page, 0).second) continue;
    for (const std::string& key : keys) repeats_[key] += item.assignment_id ? 2 : 1;
  }
  has_own_material_ =
      std::ranges::any_of(own_modules_, [&](canvas::Id id) { return teaching.contains(id); });
  std::string text;
  for (const brief::TextBlock& passage : brief::text_blocks(brief)) text += passage.text + '\n';
  phrases_ = Wording{text}.phrases();
  std::string own = without_boilerplate(prefix_of_bytes(text, 100'000));
  // The rules of an exam say nothing of its subject.
  if (const Wording wording{own}; wording.is_about_coursework()) own.clear();
  // The words that a query uses most are the ones that count, and the title's should.
  text_ = fmt::format("{1}. {0} {1} {1}", own, assignment.name);
  // A number is the course's, a date or a question's, and finds title slides.
  static const Pattern word{R"(\pL+|(\b\d+\b))"};
  query_text_ = word.replace(text_, [](const Pattern::Match& match) {
    return !match[1].empty() || is_coursework_word(ascii_lower(match[0])) ? ""
                                                                          : std::string{match[0]};
  });
  topics_ = Wording{text_}.topics;
  weights_ = Wording{text_}.weights(other_briefs);
  title_topics_ = Wording{assignment.name}.topics;
}

std::string Relevance::without_boilerplate(std::string_view text) const {
  std::string kept;
  for (const auto line : lines(text)) {
    const auto known = repeats_.find(key_of_line(line));
    if (known == repeats_.end() || known->second < 3) kept.append(line).append("\n");
  }
  return kept;
}

bool Relevance::is_near(const search::Source& source) const {
  return source.shelf != search::Shelf::documents &&
         own_modules_.contains(from_json<ItemDetails>(source.details).module_id);
}

double Relevance::promise_of(canvas::Id module_id, const std::string& title) const {
  const auto topics = Wording{title}.topics;
  const double shared =
      static_cast<double>(count_in(topics, topics_) + 2 * count_in(topics, title_topics_)) /
      static_cast<double>(topics.size() + 1);
  // Many courses keep all their slides apart from their assignments.
  return own_modules_.contains(module_id) ? 1 + shared : has_own_material_ ? 0 : shared;
}

double Relevance::weight_of(const search::Source& source) const {
  if (source.shelf == search::Shelf::documents) return 1;
  const auto item = from_json<ItemDetails>(source.details);
  if (!item.has_text || item.assignment_id == assignment_id_ ||
      one_of(item.item_type, {"Syllabus", "Announcement"}))
    return 0;
  // Briefs share their wording and teach nothing, unless this one builds on that.
  if (item.assignment_id || item.item_type == "Discussion")
    return source.name.size() > 4 && fold(text_).contains(fold(source.name) + ' ') ? 0.6 : 0;
  static const Pattern other_brief{
      R"((?i)(\b|_)(problem.?set|pset|homework|hw|assignment|exam|quiz)[\W_]*(\d|pdf).*\.\w+$)"};
  if (other_brief.found_in(source.name)) return 0;
  static const Pattern about_the_course{
      R"((?i)\b(welcome|start here|getting started|orientation|syllabus|faq|course (home|intro\w*|info\w*|overview|polic\w+|resources|logistics)|academic (integrity|honesty|polic\w+)|how to submit|before you submit|office hours|netiquette|student (support|resources))\b)"};
  if (about_the_course.found_in(source.name) ||
      (!is_near(source) && about_the_course.found_in(item.module_name)))
    return 0;
  // With nothing to be near, a lecture whose title the brief shares stands in for that.
  if (is_near(source) ||
      (!has_own_material_ && count_in(Wording{source.name}.topics, title_topics_) > 0))
    return 1;
  return has_own_material_ ? 0.4 : 0.6;
}

search::Query Relevance::query() const {
  return {
      .text = query_text_,
      .limit = 12,
      .most_of_a_document = 3,
      .weight =
          [this, known = std::map<const search::Source*, double>{}](
              const search::Source& source) mutable {
            const auto [place, is_new] = known.try_emplace(&source);
            return is_new ? place->second = weight_of(source) : place->second;
          },
      .accepts = [this, seen = phrases_](
                     const documents::Passage& passage) mutable { return helps(passage, seen); }};
}

bool Relevance::helps(const documents::Passage& passage, std::set<std::string>& seen) const {
  const std::string own = without_boilerplate(passage.text);
  const Wording wording{passage.section + ' ' + own};
  const auto phrases = Wording{own}.phrases();
  // A title or a caption shares a brief's words, and teaches nothing.
  const std::size_t fewest_words = topics_.size() > 20 ? 10 : passage.page ? 7 : 2;
  static const Pattern signpost{
      R"((?i)^\W*(plan|outline|agenda|today|contents|overview|(for )?next (time|week|class)|(\w+ )?readings?|references)\W*$)"};
  if (Wording{own}.words.size() < fewest_words ||
      (passage.page && signpost.found_in(passage.section)))
    return false;
  // It repeats the brief or a better passage, or is about deadlines.
  if (wording.topics.empty() || 2 * own.size() <= passage.text.size() ||
      2 * count_in(phrases, seen) > phrases.size() || wording.is_about_coursework())
    return false;
  // Every search has a best hit, so a passage must also have enough in common with the brief.
  const std::size_t enough = std::clamp<std::size_t>(topics_.size() / 8, 1, 7);
  // Two short texts can share a meaning and no word.
  if ((wording.topics.size() > 5 || topics_.size() > 20) &&
      count_in(wording.topics, topics_) <
          std::min(enough, std::max<std::size_t>(3, wording.topics.size() / 2)))
    return false;
  seen.insert(phrases.begin(), phrases.end());
  return true;
}

double Relevance::likeness_of(const documents::Passage& passage) const {
  double sum = 0;
  for (const auto& [topic, weight] : Wording{passage.section + ' ' + passage.text}.weights()) {
    if (const auto own = weights_.find(topic); own != weights_.end()) sum += weight * own->second;
  }
  return sum;
}

std::vector<search::Hit> Relevance::best_of(std::vector<search::Hit> hits) const {
  constexpr std::size_t most_passages = 5;
  const double best = hits.empty() ? 0 : 1 - hits.front().distance;
  std::erase_if(hits, [&](const search::Hit& hit) {
    const double score = 1 - hit.distance;
    // The weight and the bar were fitted on real courses; see bench/README.md.
    if (topics_.size() > 20) return score + (8 * likeness_of(hit.passage)) < 2.1;
    const auto topics = Wording{hit.passage.section + ' ' + hit.passage.text}.topics;
    const std::size_t shared = count_in(topics, topics_);
    // Where its own module teaches, another's passage needs much more in common with the brief.
    if (has_own_material_ && weight_of(hit.source) < 1 &&
        shared < std::min(std::max<std::size_t>(3, topics_.size() / 3), topics.size() / 2))
      return true;
    // A passage that is all on the brief's subject can score low for being short.
    return score < (2 * shared > topics.size() || topics.size() < 8 ? 0.15 : 0.5) * best;
  });
  if (hits.size() > most_passages) hits.erase(hits.begin() + most_passages, hits.end());
  return hits;
}

}  // namespace homeroom::courses
