#include "staff/run/spec_warning.hpp"

#include "base/text.hpp"
#include "gradebook/result.hpp"
#include "gradebook/zero.hpp"
#include "grading/feedback.hpp"

namespace homeroom::staff {

void warn_of_spec(gradebook::Run& run, const std::vector<grading::TestReport>& reports) {
  const auto most_of = [&](const auto& each) {
    return run.total ? run.total->points : each.max_score;
  };
  const auto for_all = [&](auto is_so) {
    return std::ranges::any_of(reports, is_so) &&
           std::ranges::all_of(reports,
                               [&](const auto& each) { return !each.score || is_so(each); });
  };
  if (!run.only && reports.size() > 1 && for_all([&](const auto& each) {
        return gradebook::zero_cause_of(each, most_of(each)).has_value();
      })) {
    run.warnings.insert(
        run.warnings.begin(),
        Message{"Nobody scored, so the spec is the likely cause. Check it against a "
                "right answer with {--solution} before you accept these zeros."});
  } else if (for_all([&](const auto& each) {
               return each.score && !each.is_score_stated && each.max_score > 0 &&
                      !each.adds_up_to(most_of(each));
             })) {
    run.warnings.insert(
        run.warnings.begin(),
        compose("The run is out of {}, and nobody's tests add up to that. Grade again with "
                "{--total} and the autograder's own total, and the scores will be scaled.",
                gradebook::points_text(run.total->points)));
  }
}

void warn_of_setup(gradebook::Run& run, const grading::Spec& spec, const grading::Host& host) {
  for (const grading::Part& part : spec.parts) {
    const sandbox::System system = host.system_for(part);
    // Whoever uploaded it had no terminal to see this in.
    if (const std::string log = sandbox::log_of_setup(system); host.uploader && !trim(log).empty())
      run.setup_log = run.setup_log.value_or("") + grading::log_excerpt(log, 8000);
    const auto failed = sandbox::failed_in_setup(system);
    if (failed.empty()) continue;
    run.warnings.insert(
        run.warnings.begin(),
        compose("Part of the spec's setup failed, so the spec is the likely cause of lost marks. "
                "{} It carried on after: {}",
                host.uploader ? Message{"Correct it, or run it again by grading with {--no-cache}."}
                              : Message{"Correct it and prepare it again."},
                shorten(one_line(join(failed, "; ")), 300)));
  }
}

}  // namespace homeroom::staff
