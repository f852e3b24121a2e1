// The readers of each format of spec.
#pragma once
#include <set>
#include <string>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::grading {

constexpr double most_points = 100'000;

// Reads a spec's files within the limits, and remembers them for its digest.
class SpecFiles {
 public:
  std::string text(const fs::path& file);
  std::string bytes(const fs::path& file);
  // A file, or all that is in a folder, under the path `as`.
  Files tree(const fs::path& path, const std::string& as);
  Files archive(const fs::path& file);
  std::string digest() const;

  std::optional<fs::path> bounds;  // the folder that every path in the spec must stay in
  std::set<fs::path> sources;      // every file that was read

 private:
  void count(const std::string& name, std::string_view bytes);

  std::string hashes_;
  std::size_t files_ = 0;
  std::size_t bytes_ = 0;
};

struct SpecLimits {
  double cpu_seconds = 1;
  std::optional<double> wall_seconds;
  double memory_mb = 256;
  double output_mb = 8;
  double processes = 64;
};
sandbox::Limits sandbox_limits(const SpecLimits& limits, const Language* language);

void read_toml_spec(const fs::path& file, SpecFiles& reader, Spec& spec);
bool is_case_file(std::string_view path);
bool is_visible_case(std::string_view path);
// One test for each pair of files, otherwise like `pattern`.
std::vector<Test> read_cases(const fs::path& folder, const Test& pattern, SpecFiles& reader);
Part read_classroom(const fs::path& file, Files repository, SpecFiles& reader);
Part read_gradescope(Files files);

}  // namespace homeroom::grading
