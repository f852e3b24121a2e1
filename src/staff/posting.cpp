#include "staff/posting.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "grading/ledger.hpp"
#include "grading/report/statistics.hpp"
#include "staff/grade_entry.hpp"
#include "staff/sharing.hpp"
#include "store/queries.hpp"
#include "workflow/selection.hpp"

namespace homeroom::staff {
namespace {

using Action = PostedGrade::Action;
using grading::SubmissionResult;

constexpr int most_rounds = 3;

std::string_view sql(std::string_view name) { return store::query("staff/posting.sql", name); }

struct Held {
  std::optional<double> score;
};
BOOST_DESCRIBE_STRUCT(Held, (), (score))

struct Posting {
  std::string run_id;
  std::int64_t attempt = 0;
  GradeEntry earlier;  // before this run first posted
  GradeEntry sent;
  // What a student may hold if the posting was cut off. Empty once it has been read back.
  std::vector<Held> on_the_way;
};
BOOST_DESCRIBE_STRUCT(Posting, (), (run_id, attempt, earlier, sent, on_the_way))

struct Job {
  const SubmissionResult* result;
  PostedGrade line;
  std::vector<canvas::Id> members;
  GradeEntry entry;
  Posting posting;
  std::vector<Form> requests;
  bool is_refused = false;
};

workflow::CanvasAssignment assignment_of(Context& context, const grading::Run& run,
                                         const PostRequest& request) {
  if (!run.has_canvas_ids)
    throw Error{Code::usage,
                {"The run's ids are not Canvas's",
                 "Grade from Canvas, or from its \"Download Submissions\" zip."}};
  workflow::AssignmentChoice choice;
  choice.course_id = run.canvas ? run.canvas->course_id : request.course_id;
  choice.assignment_id =
      run.canvas || !request.assignment_id ? run.canvas_assignment_id : request.assignment_id;
  auto canvas = workflow::open_assignment(context, choice);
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

class Poster {
 public:
  Poster(Context& context, const PostRequest& request)
      : context_{context},
        request_{request},
        run_{grading::read_run(context.database(), context.owner(), request.run_id, request.only)} {
    require_own(context, run_);
    canvas_ = assignment_of(context, run_, request);
    scope_ = grading::CanvasPlace{canvas_.source->origin(), canvas_.course_id, rules().id}.key();
  }

  Posted post() {
    std::optional<tasks::Lease> lease;
    if (request_.yes)
      lease.emplace(context_.database(), run_.owner, "post " + scope_, context_.progress());
    read_canvas();
    for (const store::Row& row : context_.database().run(sql("all"), row_for(""))) {
      const auto posting = from_json_text<Posting>(row.text("posting"));
      latest_[row.text("submission_id")] = posting;
      if (posting.run_id == run_.run_id) own_[row.text("submission_id")] = posting;
    }
    for (const SubmissionResult& result : run_.submissions) jobs_.push_back(plan(result));
    Posted report = preview();
    if (!request_.yes) return report;
    if (request_.digest && request_.digest != report.digest)
      throw Error{Code::wrong_state,
                  {"The run or Canvas has changed since the preview, so nothing was sent",
                   "Run the same command again."}};

    send_all(*lease);
    if (request_.release && !request_.undo) release();
    report.status = request_.undo ? Posted::Status::restored : Posted::Status::posted;
    report.to_release = 0;
    std::ranges::transform(jobs_, report.grades.begin(), &Job::line);
    return report;
  }

 private:
  const canvas::Assignment& rules() const { return canvas_.assignment; }

  store::Parameters row_for(const std::string& id) const {
    return {{"owner_id", run_.owner.id},
            {"scope", scope_},
            {"submission_id", id},
            {"run_id", run_.run_id}};
  }

  void read_canvas() {
    context_.progress()("Reading the gradebook");
    current_.clear();
    for (auto& each :
         canvas_.submissions->all({"submission_comments", "rubric_assessment", "group"}))
      current_[each.user_id] = std::move(each);
  }

  std::vector<canvas::Id> members_of(canvas::Id id) const {
    std::vector<canvas::Id> members{id};
    const canvas::Id group = rules().grades_groups() ? current_.at(id).group.id : 0;
    if (group == 0) return members;
    for (const auto& [other, each] : current_) {
      if (other != id && each.group.id == group && !each.excused) members.push_back(other);
    }
    return members;
  }

  static bool has_newer_attempt(const SubmissionResult& result, const canvas::Submission& current) {
    if (result.canvas) return current.attempt > result.canvas->latest_attempt;
    // A zip says only which files it held.
    if (!result.attachment_ids) return current.attempt > 1;
    return current.attachments.empty() ||
           std::ranges::any_of(current.attachments, [&](const canvas::Attachment& each) {
             return std::ranges::count(*result.attachment_ids, std::to_string(each.id)) == 0;
           });
  }

  bool is_someone_elses(const Job& job, std::optional<double> score) const {
    std::vector<std::optional<double>> known{job.entry.score};
    const auto latest = latest_.find(job.line.id);
    const auto& pulled = job.result->canvas;
    if (latest == latest_.end() || (pulled && pulled->attempt > latest->second.attempt))
      known.push_back(pulled ? pulled->score : std::nullopt);
    if (latest != latest_.end()) {
      known.push_back(latest->second.sent.score);
      std::ranges::transform(latest->second.on_the_way, std::back_inserter(known), &Held::score);
    }
    return std::ranges::none_of(known, [&](auto each) { return is_same_score(each, score); });
  }

  // Empty unless Canvas has moved on in a way that forbids the job.
  std::optional<std::string> conflict_of(const Job& job) const {
    if (!request_.undo && has_newer_attempt(*job.result, current_.at(job.members[0])))
      return "There is a newer attempt. Grade again.";
    for (const canvas::Id member : request_.overwrite ? std::vector<canvas::Id>{} : job.members) {
      const auto score = current_.at(member).raw_score();
      if (is_someone_elses(job, score))
        return fmt::format(
            "Someone has changed the grade in Canvas to {}. --overwrite replaces it.",
            score ? grading::points_text(*score) : "none");
    }
    return std::nullopt;
  }

  // Empty unless there is nothing that could be sent.
  std::optional<std::string> obstacle_to(const SubmissionResult& result, canvas::Id id) const {
    if (!current_.contains(id)) return "Canvas does not list this student for the assignment.";
    if (current_.at(id).excused) return "Excused in Canvas.";
    if (request_.undo) {
      if (!own_.contains(result.id)) return "This run has posted no grade for it.";
      if (latest_.at(result.id).run_id != run_.run_id)
        return "A later run has posted over it. Undo that one first.";
    } else if (result.status != grading::Status::graded) {
      return result.status == grading::Status::needs_review ? "It needs review."
                                                            : "It is not graded.";
    } else if (rules().grading_type == "pass_fail" && result.score > 0 &&
               result.score < result.max_score) {
      return "The assignment takes only zero or full points. Choose with `homeroom adjust "
             "--score`.";
    }
    return std::nullopt;
  }

  GradeEntry entry_to_restore(const Posting& posting, const canvas::Submission& current) const {
    GradeEntry entry{posting.earlier.score};
    if (posting.sent.rubric.empty()) return entry;
    entry.rubric = current.rubric_assessment;
    for (const auto& [id, rated] : posting.sent.rubric)
      entry.rubric[id] =
          posting.earlier.rubric.contains(id) ? posting.earlier.rubric.at(id) : json::object{};
    return entry;
  }

  Job plan(const SubmissionResult& result) const {
    Job job{&result, {result.id, result.name, Action::skip}};
    const canvas::Id id = parse_number<canvas::Id>(result.id).value_or(0);
    if (current_.contains(id)) job.line.before = job.line.score = current_.at(id).raw_score();
    job.line.reason = obstacle_to(result, id);
    if (job.line.reason) return job;

    const canvas::Submission& current = current_.at(id);
    job.members = members_of(id);
    job.entry = request_.undo ? entry_to_restore(own_.at(result.id), current)
                              : entry_for(run_, result, rules(), current);
    job.line.reason = conflict_of(job);
    job.line.is_conflict = job.line.reason.has_value();
    if (job.line.reason) return job;

    job.posting = {run_.run_id,
                   result.canvas ? result.canvas->attempt : current.attempt,
                   own_.contains(result.id)
                       ? own_.at(result.id).earlier
                       : GradeEntry{current.raw_score(), current.rubric_assessment},
                   request_.undo ? own_.at(result.id).sent : job.entry,
                   {Held{current.raw_score()}}};
    if (const auto total = rubric_total(job.entry, rules()))
      job.posting.on_the_way.push_back({total});
    // What staff have since deleted or reworded in Canvas is not put back.
    const auto latest = latest_.find(result.id);
    if (latest != latest_.end() && latest->second.on_the_way.empty() && !request_.undo &&
        !request_.overwrite && latest->second.sent.comment == job.entry.comment &&
        is_same_score(latest->second.sent.score, job.entry.score) &&
        !latest->second.sent.rubric.empty() == !job.entry.rubric.empty())
      job.entry = {job.entry.score};
    job.requests = requests_for(job.entry, rules(), current, job.posting.attempt);
    job.line.action = job.requests.empty() ? Action::unchanged : Action::post;
    job.line.score = job.entry.score;
    job.line.has_rubric = !job.entry.rubric.empty();
    if (!has_comment(current, job.entry)) job.line.comment = job.entry.comment;
    return job;
  }

  std::vector<canvas::Id> unreleased() const {
    std::vector<canvas::Id> ids;
    for (const Job& job : jobs_) {
      if (job.line.action == Action::skip || job.line.action == Action::failed) continue;
      std::ranges::copy_if(job.members, std::back_inserter(ids),
                           [&](canvas::Id id) { return !current_.at(id).posted_at; });
    }
    return ids;
  }

  Posted preview() const {
    const bool is_held = rules().post_manually || rules().anonymous_grading;
    Posted report{
        .assignment_name = rules().name,
        .points_possible = rules().points_possible,
        .students_see =
            is_held && !request_.release ? Posted::Sight::after_release : Posted::Sight::now,
        .to_release = is_held && request_.release && !request_.undo ? std::ssize(unreleased()) : 0};
    std::ranges::transform(jobs_, std::back_inserter(report.grades), &Job::line);
    report.digest = sha256_hex(compact_json(to_json(report))).substr(0, 16);
    const auto any = [&](auto is_so) {
      return std::ranges::any_of(
          jobs_, [&](const Job& job) { return job.line.action == Action::post && is_so(job); });
    };
    if (is_held &&
        any([&](const Job& job) { return current_.at(job.members[0]).posted_at.has_value(); }))
      report.warnings.emplace_back(
          "Some of these were released before, and those students will see the change at once.");
    if (request_.undo) {
      report.warnings.emplace_back("Comments that were posted stay in Canvas.");
      return report;
    }
    const bool expects_rubric =
        !rules().rubric.empty() ||
        std::ranges::any_of(run_.rubric, [](const auto& each) { return !each.id.empty(); });
    if (const auto names = unmatched_criteria(run_, rules()); !names.empty() && expects_rubric)
      report.warnings.push_back(
          fmt::format("Canvas's rubric has no row for {}; the points still count in the grade.",
                      join(names, ", ")));
    if (any([](const Job& job) { return job.requests.size() > 1; }))
      report.warnings.emplace_back(
          "The rubric is used for grading, but its total is not the whole score. The grade is set "
          "after it; saving the rubric again in SpeedGrader would replace the grade.");
    if (any([](const Job& job) { return job.result->late == true; }))
      report.warnings.emplace_back(
          "Some work is late. These scores are before any penalty, which Canvas applies by the "
          "course's policy.");
    return report;
  }

  bool has_landed(const Job& job) const {
    return std::ranges::all_of(job.members, [&](canvas::Id id) {
      const auto held = current_.find(id);
      return held != current_.end() && is_same_score(held->second.raw_score(), job.entry.score) &&
             has_rubric(held->second, job.entry) &&
             (id != job.members[0] || has_comment(held->second, job.entry));
    });
  }

  void send(Job& job) const try {
    job.line.reason.reset();
    for (const Form& request : job.requests) canvas_.submissions->grade(job.members[0], request);
    job.is_refused = true;  // if it then has not landed, sending it again would change nothing
  } catch (const Error& error) {
    job.line.reason = explain(error);
    job.is_refused = error.code() != Code::unavailable;
  }

  void note(const Job& job) {
    store::Parameters row = row_for(job.line.id);
    row["posting"] = compact_json(to_json(job.posting));
    context_.database().run(
        sql(request_.undo && job.posting.on_the_way.empty() ? "remove" : "save"), row);
  }

  // After the read-back. Says whether it is to be sent again.
  bool settle(Job& job, bool is_last_round) {
    const auto held = current_.find(job.members[0]);
    if (has_landed(job)) {
      job.line.action = Action::posted;
      job.line.reason.reset();
      job.posting.on_the_way.clear();
      note(job);
      return false;
    }
    latest_[job.line.id] = job.posting;
    const bool is_listed =
        std::ranges::all_of(job.members, [&](canvas::Id id) { return current_.contains(id); });
    if (!is_last_round && !job.is_refused && is_listed && !conflict_of(job)) {
      job.requests = requests_for(job.entry, rules(), held->second, job.posting.attempt);
      return true;
    }
    job.line.action = Action::failed;
    job.line.score = held != current_.end() ? held->second.raw_score() : std::nullopt;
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
        const bool is_ours = job.line.action == Action::unchanged && own_.contains(job.line.id);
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
      lease.while_held([&] {
        std::erase_if(pending, [&](Job* job) { return !settle(*job, round == most_rounds); });
      });
    }
  }

  void read_back() try { read_canvas(); } catch (const Error& error) {
    throw Error{error.code(),
                {fmt::format("Grades were sent, but could not be read back: {}", error.what()),
                 "Run the same command again. It sends only what is missing."}};
  }

  void release() {
    if (unreleased().empty()) return;
    canvas_.submissions->release(unreleased(), rules().anonymous_grading);
    read_back();
    for (Job& job : jobs_) {
      if (job.line.action == Action::skip || job.line.action == Action::failed ||
          std::ranges::all_of(job.members,
                              [&](canvas::Id id) { return current_.at(id).posted_at.has_value(); }))
        continue;
      job.line.action = Action::failed;
      job.line.reason = "The grade is in Canvas, but was not released. Post it from the gradebook.";
    }
  }

  Context& context_;
  const PostRequest& request_;
  grading::Run run_;
  workflow::CanvasAssignment canvas_;
  std::string scope_;
  std::map<canvas::Id, canvas::Submission> current_;
  std::map<std::string, Posting> latest_;  // by any run
  std::map<std::string, Posting> own_;
  std::vector<Job> jobs_;
};

}  // namespace

Posted post_grades(Context& context, const PostRequest& request) {
  return Poster{context, request}.post();
}

}  // namespace homeroom::staff
