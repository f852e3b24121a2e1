// Reads the grades that staff gave, from their own spreadsheet or from Canvas's export.
#pragma once
#include <map>
#include <optional>

#include "gradebook/run.hpp"

namespace homeroom::gradebook {

// What can be compared: a criterion, by its place among a submission's; or, with none, the total.
struct Measure {
  std::string name;
  std::optional<std::size_t> criterion;
  double max_points;
};

struct StaffGrades {
  std::vector<std::map<std::string, double>> points;  // for each measure, by submission id
  Messages warnings;
};

// The total comes last among the measures.
StaffGrades read_staff_grades(const std::string& file, std::string_view bytes,
                              const std::vector<Measure>& measures, const Run& run);

}  // namespace homeroom::gradebook
