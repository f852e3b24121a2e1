#include "accounts/allowance.hpp"
#include "base/archive.hpp"
#include "base/codec.hpp"
#include "base/files.hpp"
#include "core/uploads.hpp"
#include "core/wording.hpp"
#include "grading/spec/spec.hpp"
#include "operations/courses/assignment.hpp"
#include "operations/staff/grade.hpp"
#include "operations/staff/runs.hpp"
#include "staff/canvas_spec.hpp"
#include "staff/pull.hpp"

namespace homeroom::operations {
namespace {

fs::path write_spec(Context& context, const RunInput& input, const fs::path& folder) {
  if (input.spec_upload_id) {
    const fs::path spec = write_upload(context, *input.spec_upload_id, folder / "spec");
    return is_archive_name(spec.string()) ? grading::unpack_spec(spec, folder / "unpacked") : spec;
  }
  const workspaces::Reading reading = read_brief(context, {*input.course_id, *input.assignment_id});
  for (const auto& [path, file] : staff::rubric_spec(
           context, reading, input.review ? staff::Judge::agents : staff::Judge::staff))
    create_file(folder / "spec" / path, file.bytes);
  return folder / "spec";
}

}  // namespace

BackgroundFiles write_background(Context& context, const BackgroundUploads& uploads,
                                 const fs::path& folder) {
  BackgroundFiles files;
  if (uploads.earlier_upload_id)
    files.earlier = {write_upload(context, *uploads.earlier_upload_id, folder / "term")};
  if (uploads.groups_upload_id)
    files.groups = write_upload(context, *uploads.groups_upload_id, folder / "groups");
  return files;
}

json::value run_grade_task(Context& context, tasks::Task& task) try {
  const auto input = from_json<RunInput>(task.request());
  const Scratch scratch{fs::absolute(context.settings().data_folder()) / "uploaded" / task.id()};
  const fs::path spec = write_spec(context, input, scratch.path);
  std::optional<llm::Client> reviewer;
  if (input.review)
    reviewer.emplace(context.http(), context.model(), accounts::model_meter(context));

  const auto pay_once = [&](std::size_t submissions) {
    if (!task.state().is_null()) return;
    context.database().transaction([&] {
      accounts::spend(context, accounts::Resource::programs,
                      static_cast<std::int64_t>(submissions));
      task.save({{"is_paid", true}});
    });
  };
  const BackgroundFiles background = write_background(context, input, scratch.path);
  gradebook::Run run = staff::grade_class(
      {.spec = spec,
       .submissions =
           input.submissions_upload_id
               ? write_upload(context, *input.submissions_upload_id, scratch.path / "class")
               : "",
       .jobs = staff::jobs_in(context.settings()),
       .reuses_results = !input.no_cache,
       .reviewer = reviewer ? &*reviewer : nullptr,
       .earlier = background.earlier,
       .teams = teams_in(background.groups),
       .only = input.only,
       .find_in_canvas = std::bind_front(
           staff::find_class, std::ref(context),
           staff::PullRequest{
               {{{}, input.course_id}, input.assignment_id}, time_in(input.as_of), input.only}),
       .task = &task,
       .before_grading = pay_once,
       .guest_time = context.identity().account
                         ? std::optional{accounts::run_time(context.settings())}
                         : std::nullopt},
      context.settings(), context.database(), context.progress());
  if (input.assignment_id) run.canvas_assignment_id = input.assignment_id;
  return staff::summary_of(run);
} catch (const std::exception& failure) {
  tasks::rethrow_if_store_lost(failure);
  const Error error = as_told_to(context, failure);
  throw tasks::Failed{
      error.code() == Code::internal ? "internal_execution_error" : "grading_failed",
      explain(error)};
}

}  // namespace homeroom::operations
