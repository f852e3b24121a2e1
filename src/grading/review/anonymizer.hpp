// Takes students' names and ids out of what a model is shown.
#pragma once
#include <set>
#include <string>
#include <string_view>

#include "grading/intake/roster.hpp"

namespace homeroom::grading {

// The whole class's, since work may name a partner, or whoever it was copied from.
class ClassNames {
 public:
  // What `staff_text` holds, as in "Hello, Alice", belongs to the assignment and is not removed.
  ClassNames(const Roster& roster, std::string_view staff_text);

  // Both take folded words that are run together.
  bool has(const std::string& name) const { return names_.contains(name); }
  bool is_staff_word(const std::string& word) const { return staff_words_.contains(word); }

 private:
  std::set<std::string> names_;
  std::set<std::string> staff_words_;
};

class Anonymizer {
 public:
  Anonymizer(const ClassNames& names, const Handin& student);

  // A lone first name stays in code, where `max` or `mark` is far more likely to be a variable.
  enum class Place { code, string, comment };
  std::string clean(std::string_view line, Place place) const;
  std::string clean_path(std::string_view path) const;

 private:
  using Words = std::vector<std::string_view>;
  std::size_t length_of_name(const Words& words, std::size_t first, Place place) const;
  bool is_name(const std::string& run, Place place) const;
  bool is_own(std::string_view word, Place place) const;

  const ClassNames& names_;
  std::string id_;
  std::string canvas_name_;  // family name first, with no spaces
  std::string whole_id_;
  std::set<std::string> words_;
};

}  // namespace homeroom::grading
