#include "student/model_advice.hpp"

#include <fmt/core.h>

#include "base/assets.hpp"
#include "base/crypto.hpp"
#include "base/files.hpp"
#include "gradebook/grade.hpp"
#include "grading/review/review.hpp"

namespace homeroom::student {
namespace {

grading::Spec spec_in(const fs::path& folder, const Unfinished& work) {
  grading::Spec spec{.path = folder, .parts = {grading::Part{.criteria = work.criteria}}};
  if (fs::exists(work.brief)) spec.parts[0].brief = work.brief;
  for (grading::Criterion& each : spec.parts[0].criteria) each.is_manual = false;
  for (const auto& [name, text] : assets_under("prompts"))
    create_file(
        spec.prompts_folder() / name,
        fmt::format("{}\n{}", text, name == "analyzer.md" ? "" : asset("review/advice.md")));
  return spec;
}

}  // namespace

gradebook::SubmissionResult model_advice(Context& context, Unfinished work) {
  llm::Client model{context.http(), context.model()};
  const Scratch scratch{context.settings().scratch_folder(random_uuid())};
  const grading::Spec spec = spec_in(scratch.path, work);
  agents::StoredChat chat{model, context.database(), context.owner(),
                          agents::StoredChat::Reuse::any_reply};
  const Progress progress = [&](const Activity& activity) {
    if (!activity.text.starts_with("Saved them")) context.progress()(activity);
  };
  grading::Review review{spec, {}, model.model(), chat, progress};

  const grading::TestReport report{.score = 0, .tests = std::move(work.tests)};
  const grading::Handin handin{
      .id = "you", .load = [&](const grading::Wanted&) { return grading::Submission{work.files}; }};
  const auto proposal = review.judge({.handins = {handin}}, {report}).at(0);
  gradebook::SubmissionResult result = gradebook::grade_of(
      {.attempt = {.id = "you"}, .report = report, .proposal = proposal, .is_zero_final = true},
      review.rubric());
  if (result.reason)
    throw Error{Code::unavailable, {*result.reason, "Try again. Or check without {--review}."}};
  return result;
}

}  // namespace homeroom::student
