#include "gradebook/total.hpp"

namespace homeroom::gradebook {

Total total_assumed_from(std::span<const grading::TestReport> reports) {
  std::map<double, int, std::greater<>> counts;
  double best_score = 0;
  std::ptrdiff_t scored = 0;
  for (const grading::TestReport& each : reports) {
    if (!each.score) continue;
    ++scored;
    best_score = std::max(best_score, *each.score);
    if (each.max_score > 0) ++counts[each.max_score];
  }
  const auto usual = std::ranges::max_element(counts, {}, [](auto& each) { return each.second; });
  const bool is_scale =
      usual != counts.end() &&
      2 * std::ranges::count_if(reports,
                                [&](const auto& each) { return each.score > usual->first; }) <=
          scored;
  return {is_scale ? usual->first : best_score, Total::Source::results};
}

}  // namespace homeroom::gradebook
