#include "student/model_advice.hpp"

#include <fmt/core.h>

#include "base/assets.hpp"
#include "base/crypto.hpp"
#include "base/files.hpp"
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

grading::SubmissionResult model_advice(Context& context, Unfinished work) {
  llm::Client model{context.http(), context.model()};
  const Scratch scratch{context.settings().scratch_folder(random_uuid())};
  const grading::Spec spec = spec_in(scratch.path, work);
  agents::StoredChat chat{model, context.database(), context.owner(),
                          agents::StoredChat::Reuse::any_reply};
  const Progress progress = [&](const Activity& activity) {
    if (!activity.text.starts_with("Saved them")) context.progress()(activity);
  };
  grading::Review review{spec, {}, model.model(), chat, progress};

  const fs::path folder = scratch.path / "work";
  fs::create_directories(folder);
  for (const auto& [path, file] : work.files) create_file(folder / path, file.bytes);
  grading::SubmissionResult blank{.id = "you", .score = 0};
  blank.tests = std::move(work.tests);
  for (const grading::Criterion& each : spec.parts[0].criteria)
    blank.criteria.push_back({.name = each.name, .max_points = each.points});
  std::vector results{blank};
  review.judge({.handins = {{.id = "you", .uploads = {{"work", folder}}}}}, results);
  if (results[0].reason)
    throw Error{Code::unavailable, {*results[0].reason, "Try again, or check without {--review}."}};
  return std::move(results[0]);
}

}  // namespace homeroom::student
