// What is compared of a submission.
#pragma once
#include <unordered_set>

#include "similarity/statements.hpp"

namespace homeroom::similarity {

// The code that everyone was given.
struct Starter {
  std::unordered_set<Hash> statements;  // each as it is written, and each pair whatever its names
  std::unordered_set<Hash> vocabulary;

  void add(const std::vector<SourceFile>& files);
};

struct Region {
  Hash shape;
  std::uint32_t size;  // in terms
  std::uint32_t file;
  std::uint32_t first_line;
  std::uint32_t last_line;
};

struct Fingerprint {
  // Three terms in a row within a statement; each use of a name with the use before it; strings.
  // No feature spans the order of statements, so moving or inserting some changes little.
  std::vector<Hash> structure;
  std::vector<Hash> vocabulary;  // names, literals, and the words of comments
  std::vector<Region> regions;   // the statements, for showing what matches
};
Fingerprint fingerprint_of(const std::vector<SourceFile>& files, const Starter& starter);

}  // namespace homeroom::similarity
