#include "staff/posting/posting.hpp"

#include <fmt/core.h>

#include "base/parallel.hpp"
#include "base/retry.hpp"
#include "gradebook/assignments.hpp"
#include "gradebook/report/feedback_text.hpp"
#include "gradebook/stored_run.hpp"
#include "staff/posting/posting_plan.hpp"
#include "store/queries.hpp"
#include "tasks/lease.hpp"

namespace homeroom::staff {
namespace {

using Action = PostedGrade::Action;
using gradebook::SubmissionResult;

constexpr int most_rounds = 3;

std::string_view posting_sql(std::string_view name) {
  return store::query("staff/posting/posting.sql", name);
}

courses::CanvasAssignment assignment_of(Context& context, const gradebook::Run& run,
                                        const PostRequest& request) {
  if (!run.has_canvas_ids)
    throw Error{Code::usage,
                {"The run's ids are not Canvas's",
                 "Grade from Canvas, or from its \"Download Submissions\" zip."}};
  courses::AssignmentChoice choice;
  choice.course_id = run.course_id(request.course_id);
  choice.assignment_id =
      run.canvas || !request.assignment_id ? run.canvas_assignment_id : request.assignment_id;
  if (!choice.course_id || !choice.assignment_id)
    throw Error{Code::usage,
                {"The run does not say which assignment it is for",
                 "Pass {--course-id} and {--assignment-id}."}};
  auto canvas = courses::open_assignment(context, choice);
  if (run.canvas &&
      (run.canvas->origin != canvas.source->origin() ||
       request.assignment_id.value_or(canvas.assignment.id) != canvas.assignment.id)) {
    throw Error{Code::usage,
                {fmt::format("The run is of assignment {} at {}", run.canvas->assignment_id,
                             run.canvas->origin),
                 "Post it there, with that Canvas's token."}};
  }
  const canvas::Assignment& rules = canvas.assignment;
  const char* obstacle = !rules.published || rules.workflow_state == "unpublished"
                             ? "is not published"
                         : rules.in_closed_grading_period ? "is in a closed grading period"
                         : rules.moderated_grading && !rules.grades_published
                             ? "is moderated, and its grades are not yet published"
                         : rules.grading_type == "not_graded" ? "is set to Not Graded"
                                                              : nullptr;
  if (obstacle == nullptr) return canvas;
  throw Error{Code::forbidden,
              {fmt::format("\"{}\" {}, so Canvas takes no grade for it", rules.name, obstacle),
               "Change that in Canvas first."}};
}

bool gives_the_same(const SubmissionResult& one, const SubmissionResult& other) {
  return one.status == other.status && one.score == other.score &&
         one.max_score == other.max_score &&
         (one.work_or_number() == other.work_or_number() ||
          (one.contents && one.contents == other.contents)) &&
         gradebook::staff_text(one) == gradebook::staff_text(other);
}

class Poster {
 public:
  Poster(Context& context, const PostRequest& request)
      : context_{context},
        state_{request, gradebook::read_run(context.database(), context.owner(), request.run_id,
                                            request.only)} {
    gradebook::require_own(state_.run.owner, context.owner());
    state_.canvas = assignment_of(context, state_.run, request);
    place_ = {state_.canvas.source->origin(), state_.canvas.course_id, state_.rules().id};
  }

  Posted post() {
    std::optional<tasks::Lease> lease;
    if (state_.request.yes)
      lease.emplace(context_.database(), state_.run.owner, "post " + place_.key(),
                    context_.progress());
    if (!state_.request.undo) find_superseded();
    read_canvas();
    for (const store::Row& row : context_.database().run(posting_sql("all"), row_for(""))) {
      const auto posting = from_json_text<Posting>(row.text("posting"));
      state_.latest[row.text("submission_id")] = posting;
      if (posting.run_id == state_.run.run_id) state_.own[row.text("submission_id")] = posting;
    }
    for (const SubmissionResult& result : state_.run.submissions)
      jobs_.push_back(plan(state_, result));
    Posted report = preview(state_, jobs_);
    if (!state_.request.yes) return report;
    if (state_.request.digest && state_.request.digest != report.digest)
      throw Error{Code::wrong_state,
                  {"The run or Canvas has changed since the preview, so nothing was sent",
                   "Try the same thing again."}};

    gradebook::note_canvas_place(context_.database(), state_.run, place_);
    send_all(*lease);
    if (state_.request.release && !state_.request.undo) release();
    report.status = state_.request.undo ? Posted::Status::restored : Posted::Status::posted;
    if (std::ranges::any_of(jobs_,
                            [](const Job& job) { return job.line.action == Action::failed; }))
      report.status = Posted::Status::incomplete;
    report.to_release = 0;
    std::ranges::transform(jobs_, report.grades.begin(), &Job::line);
    return report;
  }

 private:
  store::Parameters row_for(const std::string& id) const {
    return {{"owner_id", state_.run.owner.id},
            {"canvas_assignment", place_.key()},
            {"submission_id", id},
            {"run_id", state_.run.run_id}};
  }

  // An older run may still be posted where a newer one gives just the same.
  void find_superseded() {
    std::map<std::string, const SubmissionResult*> unchecked;
    for (const SubmissionResult& each : state_.run.submissions) unchecked[each.id] = &each;
    for (const std::string& id : gradebook::newer_runs(context_.database(), state_.run, place_)) {
      if (unchecked.empty()) return;
      const gradebook::Run newer = gradebook::read_run(context_.database(), state_.run.owner, id);
      for (const SubmissionResult& each : newer.submissions) {
        const auto older = unchecked.extract(each.id);
        if (!older || gives_the_same(*older.mapped(), each)) continue;
        if (!newer.only) {
          throw Error{
              Code::wrong_state,
              {compose(
                   "The newer run {} has graded this assignment differently, so nothing was sent",
                   id),
               compose("Post run {} instead.", id)}};
        }
        state_.superseded[each.id] = id;
      }
    }
  }

  void read_canvas() {
    context_.progress()("Reading the gradebook");
    state_.current.clear();
    for (auto& each :
         state_.canvas.submissions->all({"submission_comments", "rubric_assessment", "group"}))
      state_.current[each.user_id] = std::move(each);
  }

  bool has_landed(const Job& job) const {
    return std::ranges::all_of(job.members, [&](canvas::Id id) {
      const auto held = state_.current.find(id);
      return held != state_.current.end() && has_grade(held->second, job.entry) &&
             has_rubric(held->second, job.entry) &&
             (id != job.members[0] || has_comment(held->second, job.entry));
    });
  }

  void send(Job& job) const try {
    job.line.reason.reset();
    for (const Form& request : job.requests)
      state_.canvas.submissions->grade(job.members[0], request);
    job.is_refused = true;  // if it then has not landed, sending it again would change nothing
  } catch (const Error& error) {
    job.line.reason = explain(error);
    job.is_refused = error.code() != Code::unavailable;
  }

  void note(const Job& job) {
    store::Parameters row = row_for(job.line.id);
    row["posting"] = compact_json(to_json(job.posting));
    context_.database().run(
        posting_sql(state_.request.undo && job.posting.on_the_way.empty() ? "remove" : "save"),
        row);
  }

  // After the read-back. Says whether it is to be sent again.
  bool settle(Job& job, bool is_last_round) {
    const auto held = state_.current.find(job.members[0]);
    if (has_landed(job)) {
      job.line.action = Action::posted;
      job.line.reason.reset();
      job.posting.on_the_way.clear();
      note(job);
      return false;
    }
    state_.latest[job.line.id] = job.posting;
    const bool is_listed = std::ranges::all_of(
        job.members, [&](canvas::Id id) { return state_.current.contains(id); });
    if (!is_last_round && !job.is_refused && is_listed && !conflict_of(state_, job)) {
      job.requests = requests_for(job.entry, state_.rules(), held->second, job.posting.attempt);
      return true;
    }
    job.line.action = Action::failed;
    job.line.score = held != state_.current.end() ? held->second.raw_score() : std::nullopt;
    if (!job.line.reason)
      job.line.reason =
          "Canvas accepted the request, but does not hold all that was sent. Look at it in "
          "SpeedGrader.";
    return false;
  }

  void send_all(tasks::Lease& lease) {
    std::vector<Job*> pending;
    lease.while_held([&] {
      for (Job& job : jobs_) {
        if (job.line.action == Action::post) pending.push_back(&job);
        // One that had landed when the last attempt was cut off.
        const bool is_ours =
            job.line.action == Action::unchanged && state_.own.contains(job.line.id);
        if (is_ours) job.posting.on_the_way.clear();
        if (is_ours || job.line.action == Action::post) note(job);
      }
    });
    for (int round = 1; !pending.empty(); ++round) {
      std::atomic<std::size_t> done = 0;
      parallel_for(pending.size(), [&](std::size_t index) {
        send(*pending[index]);
        context_.progress()({"Posting", ++done, pending.size()});
      });
      read_back();
      if (std::ranges::any_of(pending,
                              [&](Job* job) { return !job->is_refused && !has_landed(*job); })) {
        std::this_thread::sleep_for(time_to_land);
        read_back();
      }
      lease.while_held([&] {
        std::erase_if(pending, [&](Job* job) { return !settle(*job, round == most_rounds); });
      });
    }
  }

  void read_back() try { read_canvas(); } catch (const Error& error) {
    throw Error{error.code(),
                {compose("Grades were sent, but could not be read back: {}", error.cause()),
                 "Try again. It sends only what is missing."}};
  }

  void release() {
    if (unreleased(state_, jobs_).empty()) return;
    state_.canvas.submissions->release(unreleased(state_, jobs_), state_.rules().anonymous_grading);
    read_back();
    for (Job& job : jobs_) {
      if (job.line.action == Action::skip || job.line.action == Action::failed ||
          std::ranges::all_of(job.members, [&](canvas::Id id) {
            return state_.current.at(id).posted_at.has_value();
          }))
        continue;
      job.line.action = Action::failed;
      job.line.reason = "The grade is in Canvas, but was not released. Post it from the gradebook.";
    }
  }

  Context& context_;
  PostingState state_;
  gradebook::CanvasPlace place_;
  std::vector<Job> jobs_;
};

}  // namespace

Posted post_grades(Context& context, const PostRequest& request) {
  return Poster{context, request}.post();
}

}  // namespace homeroom::staff
