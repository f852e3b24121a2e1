// Judges which passages of a course would help with an assignment. None may.
#pragma once
#include <map>
#include <set>
#include <string>
#include <vector>

#include "brief/document.hpp"
#include "search/ranking.hpp"
#include "services/canvas/model.hpp"

namespace homeroom::courses {

class Relevance {
 public:
  Relevance(search::Materials& materials, const canvas::Assignment& assignment,
            const brief::Blocks& brief);

  // Of a file that has not been read.
  double promise_of(canvas::Id module_id, const std::string& title) const;
  // It refers to this object.
  search::Query query() const;
  std::vector<search::Hit> best_of(std::vector<search::Hit> hits) const;

 private:
  // Without the lines that many of the course's pages or assignments have.
  std::string without_boilerplate(std::string_view text) const;
  double weight_of(const search::Source& source) const;
  bool is_near(const search::Source& source) const;
  // From 0 to 1, by the words that set this brief apart from the course's others.
  double likeness_of(const documents::Passage& passage) const;
  // Adds its phrases to `seen` if it does.
  bool helps(const documents::Passage& passage, std::set<std::string>& seen) const;

  canvas::Id assignment_id_;
  std::set<canvas::Id> own_modules_;
  bool has_own_material_ = false;
  std::map<std::string, int> repeats_;  // in how many other items each line stands
  std::string text_;
  std::string query_text_;  // without the words that any brief has
  std::set<std::string> topics_;
  std::map<std::string, double> weights_;
  std::set<std::string> title_topics_;
  std::set<std::string> phrases_;
};

}  // namespace homeroom::courses
