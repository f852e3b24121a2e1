#include "scaffold/project.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::scaffold {

Triggers::Triggers(const std::string& title, const std::vector<brief::TextBlock>& passages)
    : text_{title + ".\n"} {
  for (const auto& passage : passages) text_ += passage.text + '\n';
}

bool Triggers::says(std::string_view pattern) const {
  // They are few and fixed, and compiling one costs more than searching a brief.
  static std::mutex mutex;
  static std::map<std::string, Pattern> compiled;
  const std::string whole = fmt::format("(?i)\\b(?:{})s?\\b", pattern);
  std::unique_lock lock{mutex};
  const Pattern& known = compiled.try_emplace(whole, whole).first->second;
  lock.unlock();
  return known.found_in(text_);
}

Domain Triggers::domain() const {
  if (says(R"(maze_solvers\.py)") ||
      (says("maze") && says(R"(solver|maze_solver_\w+)") && says("python3?")))
    return Domain::maze_search;
  if (says(
          R"((?:not|never|without) (?:\w+ ){0,3}(?:machine[ -]learning (?:librar|package)\w+|scikit-learn|sklearn))"))
    return Domain::coding_general;
  const bool is_sure = says(
      R"((presentation|slides)\.md|ml project|eda|exploratory data analys[ie]|model development|nsl[- ]kdd|kagglehub)");
  const auto hints = std::ranges::count_if(
      std::initializer_list<std::string_view>{"group project", "data ?set", "predictive",
                                              "prescriptive", "classification", "malware",
                                              "intrusion"},
      [&](std::string_view hint) { return says(hint); });
  // A long brief says most words somewhere.
  constexpr std::size_t long_brief = 4000;
  const bool is_likely = text_.size() < long_brief ? says("machine[ -]learning") || hints >= 2
                                                   : says("machine[ -]learning project");
  return is_sure || is_likely ? Domain::ml_project : Domain::coding_general;
}

bool Triggers::names_nsl_kdd() const { return says("nsl[- ]kdd|network intrusion detection"); }

bool Triggers::asks_for_report() const {
  return says(
             R"((?:an?|the|your|one|written|final|lab|short|brief|project|technical|page|pdf)(?: (?:\w+-\w+|\w+(?:al|ed|ive|ary)|\w+ page))? report|report\.md|(?:code|program) and report)") ||
         says(R"((?m:^)report(?:\b ?[:(]|(?m:$))\W*\w?)");
}

bool Triggers::asks_for_notebook() const {
  constexpr std::string_view handing_in = "(?:submi(?:t|tted|tting|ssion)|upload(?:ed|ing)?)";
  constexpr std::string_view same_sentence = R"((?:[^.!?\n]|[.!?]\w){1,80})";
  return says("jupyter notebook|ipynb") ||
         says(fmt::format(R"(notebooks?\b{1}\b{0}|{0}s?\b{1}\bnotebook)", handing_in,
                          same_sentence));
}

bool Triggers::asks_for_r_markdown() const { return says("r[ -]?markdown|rmd|knit(?:ted|ting)?"); }

std::vector<std::string> Triggers::solver_names() const {
  static const Pattern name{R"(\b(maze_solver_\w{1,60})\b(\.py\b)?)"};
  std::vector<std::string> names;
  for (const auto& match : name.find_all(text_, 200)) {
    if (match[2].empty()) add_once(names, {std::string{match[1]}});
  }
  const std::vector<std::string> usual{"maze_solver_one", "maze_solver_two", "maze_solver_three"};
  // A lone name of the brief's own is followed by two and three.
  if (names.size() < usual.size())
    add_once(names, {usual.begin() + std::ssize(names), usual.end()});
  add_once(names, usual);
  names.resize(usual.size());
  return names;
}

}  // namespace homeroom::scaffold
