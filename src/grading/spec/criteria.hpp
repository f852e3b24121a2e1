// Criteria as TOML: in a spec, and in the file that keeps those drawn from its brief.
#pragma once
#include "grading/spec/spec.hpp"
#include "services/canvas/model.hpp"

namespace homeroom::grading {

class TomlTable;

std::vector<Criterion> read_criteria(const TomlTable& top);

struct DrawnCriteria {
  std::string brief_digest;
  std::vector<Criterion> criteria;
};
DrawnCriteria read_criteria_file(const std::filesystem::path& file);
std::string criteria_file_text(const DrawnCriteria& drawn, const std::string& model);

// The rows of its rubric.
std::vector<Criterion> criteria_of(const canvas::Assignment& assignment);
// As [[criteria]] tables.
std::string criteria_text(const std::vector<Criterion>& criteria);
std::string toml_string(std::string_view line);

}  // namespace homeroom::grading
