// Compares a class's submissions with each other, and with those of earlier terms.
#pragma once
#include "base/progress.hpp"
#include "grading/copying/findings.hpp"
#include "grading/copying/teams.hpp"
#include "grading/intake/roster.hpp"
#include "grading/spec/spec.hpp"
#include "similarity/ranking.hpp"

namespace homeroom::grading {

// What is known beside the class itself.
struct Background {
  std::vector<Files> starters;
  std::vector<Handin> earlier;
  Teams teams;

  // Of all three.
  std::string digest() const;
  // A file, a folder or an archive.
  void add_starter(const std::filesystem::path& path);
  // Their ids start with the path's name. An archive is unpacked somewhere in `scratch`.
  void add_earlier(const std::filesystem::path& path, const std::filesystem::path& scratch);
};

struct ClassComparison {
  Similarity found;
  // With all pairs, those after the ones in `found`, which are too many to hold in its form.
  std::vector<similarity::Scored> rest;
  std::vector<std::string> ids;
};
ClassComparison compare_class(const std::vector<Handin>& handins, const Background& background,
                              similarity::Extent extent, const Progress& progress);

}  // namespace homeroom::grading
