// The shape of each agent's reply, and its checks. Whatever fails them throws llm::Unusable.
#pragma once
#include "base/json.hpp"
#include "grading/result.hpp"
#include "grading/review/listing.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::grading {

// A criterion under a key that is safe in a schema.
struct Keyed {
  std::string key;
  const Criterion* criterion;
  std::size_t result;  // its place among a submission's
};
using Criteria = std::vector<Keyed>;

struct Findings {
  std::vector<std::pair<const Keyed*, Evidence>> kept;
  std::int64_t dropped = 0;
  std::string for_grader;
};

struct Score {
  double points;
  std::string reason;
};

// These give the properties for object_schema.
json::object findings_schema(const Criteria& criteria);
json::object scores_schema(const Criteria& criteria);
json::object criteria_schema();
// As strict structured output needs it.
json::object object_schema(const json::object& properties);

Findings read_findings(const std::string& reply, const Criteria& criteria, const Listing& listing);
std::vector<Score> read_scores(const std::string& reply, const Criteria& criteria);
std::vector<Criterion> read_drawn_criteria(const std::string& reply);

}  // namespace homeroom::grading
