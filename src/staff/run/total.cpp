#include "staff/run/total.hpp"

namespace homeroom::staff {

using grading::Part;
using grading::Test;

gradebook::Total total_for(const grading::Spec& spec, const gradebook::Run& run,
                           std::optional<double> stated, std::optional<double> of_solution,
                           const std::optional<gradebook::Total>& last,
                           const std::vector<grading::TestReport>& reports) {
  using Source = gradebook::Total::Source;
  double rest = spec.tested_points();
  for (const Part& part : spec.parts) {
    if (part.has(Test::Kind::autograder)) rest -= part.tests.front().points;
  }
  gradebook::Total total = [&]() -> gradebook::Total {
    if (stated) return {*stated + rest, Source::staff};
    const auto is_unstated = [](const Part& part) {
      return part.has(Test::Kind::autograder) && part.tests.front().points == 0;
    };
    if (std::ranges::none_of(spec.parts, is_unstated)) return {spec.tested_points(), Source::staff};
    if (of_solution) return {*of_solution, Source::solution};
    if (last && last->source < Source::canvas)
      return {last->points - last->of_rest.value_or(0) + rest, last->source};
    double in_canvas = run.canvas_points.value_or(0);
    for (const grading::Criterion& each : run.rubric) in_canvas -= each.points;
    if (in_canvas > 0) return {in_canvas, Source::canvas};
    return last && run.only ? *last : gradebook::total_assumed_from(reports);
  }();
  if (rest > 0) total.of_rest = rest;
  return total;
}

}  // namespace homeroom::staff
