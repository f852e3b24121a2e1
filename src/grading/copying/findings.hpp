// What comparing a class's code found. It is evidence for staff, and never a part of a result.
#pragma once
#include <string>
#include <vector>

#include "base/described.hpp"
#include "base/message.hpp"

namespace homeroom::grading {

// Lines count from 1, and both ends are included.
struct Match {
  std::string a_file;
  std::int64_t a_start = 0;
  std::int64_t a_end = 0;
  std::string b_file;
  std::int64_t b_start = 0;
  std::int64_t b_end = 0;
};
BOOST_DESCRIBE_STRUCT(Match, (), (a_file, a_start, a_end, b_file, b_start, b_end))

struct SimilarPair {
  std::string a;
  std::string b;
  double score = 0;
  bool flagged = false;
  std::vector<Match> matches;
};
BOOST_DESCRIBE_STRUCT(SimilarPair, (), (a, b, score, flagged, matches))

// Joined by flagged pairs.
struct SimilarGroup {
  std::vector<std::string> members;
};
BOOST_DESCRIBE_STRUCT(SimilarGroup, (), (members))

struct NotCompared {
  std::string id;
  Message reason;
};
BOOST_DESCRIBE_STRUCT(NotCompared, (), (id, reason))

struct ComparedFile {
  std::string id;
  std::string path;
  std::string text;  // that the lines of a match count in
};
BOOST_DESCRIBE_STRUCT(ComparedFile, (), (id, path, text))

struct Similarity {
  std::int64_t submissions = 0;
  double threshold = 0;
  std::vector<std::int64_t> distribution;  // of each submission's best score, in twentieths
  std::vector<SimilarGroup> groups;
  std::vector<NotCompared> not_compared;
  Messages warnings;
  Omittable<std::vector<ComparedFile>> sources;  // of the pairs that get a page
  std::vector<SimilarPair> pairs;
};
BOOST_DESCRIBE_STRUCT(Similarity, (),
                      (submissions, threshold, distribution, groups, not_compared, warnings,
                       sources, pairs))

}  // namespace homeroom::grading
