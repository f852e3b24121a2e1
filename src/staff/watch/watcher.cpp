#include "staff/watch/watcher.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "gradebook/assignments.hpp"
#include "gradebook/stored_run.hpp"
#include "grading/preflight.hpp"
#include "staff/comment_once.hpp"
#include "staff/run/class_source.hpp"
#include "staff/watch/arrivals.hpp"

namespace homeroom::staff {
namespace {

using namespace std::chrono_literals;
using grading::VisibleTests;

// Besides the jobs, for those that are waiting for Canvas.
constexpr std::size_t spare_threads = 4;

// The spec, read again whenever staff change it.
class WatchedSpec {
 public:
  WatchedSpec(Context& context, const WatchRequest& request)
      : context_{context}, request_{request}, spec_{spec_for(request.grading)}, stamp_{stamp()} {}

  const grading::Spec& spec() const { return spec_; }

  void refresh() {
    const std::string before = std::exchange(stamp_, stamp());
    if (before == stamp_) return;
    tests_.reset();
    fault_.reset();
    try {
      spec_ = spec_for(request_.grading);
      stamp_ = stamp();
    } catch (const Error& error) {
      fault_ = error;
      spec_.digest = stamp_;
    }
  }

  // Throws if the spec is at fault.
  std::shared_ptr<const VisibleTests> tests() {
    if (!tests_ && !fault_) try {
        const RunRequest& grading = request_.grading;
        tests_ = std::make_shared<VisibleTests>(
            spec_, host_for(context_, grading, spec_),
            grading.solution.transform(grading::read_solution),
            request_.shows_output ? VisibleTests::Output::shown : VisibleTests::Output::withheld,
            context_.progress());
      } catch (const Error& error) {
        if (may_pass_later(error)) throw;
        fault_ = error;
      }
    if (fault_) throw Error{*fault_};
    return tests_;
  }

 private:
  std::string stamp() const {
    std::size_t times = 0;
    std::error_code gone;
    for (const fs::path& file : spec_.sources) {
      for (const fs::path& each : {file, fs::absolute(file).parent_path()})
        times = (31 * times) + fs::last_write_time(each, gone).time_since_epoch().count();
    }
    return std::to_string(times);
  }

  Context& context_;
  const WatchRequest& request_;
  grading::Spec spec_;
  std::string stamp_;
  std::shared_ptr<const VisibleTests> tests_;
  std::optional<Error> fault_;
};

courses::CanvasAssignment open_watched(Context& context, const WatchRequest& request,
                                       const grading::Spec& spec) {
  return courses::open_assignment(context, choice_for(request.grading.pull.choice, spec));
}

gradebook::CanvasPlace place_of(const courses::CanvasAssignment& canvas) {
  return {canvas.source->origin(), canvas.course_id, canvas.assignment.id};
}

class Watcher {
 public:
  Watcher(Context& context, const WatchRequest& request)
      : context_{context},
        quiet_{context.reporting_to([](const Activity&) {})},
        request_{request},
        spec_{context, request},
        arrivals_{quiet_, open_watched(context, request, spec_.spec())},
        record_{context.database(), context.owner(),
                gradebook::enter_assignment(context.database(), context.owner(),
                                            place_of(arrivals_.canvas()))},
        threads_{request.grading.jobs + spare_threads} {}

  Watcher(const Watcher&) = delete;
  ~Watcher() {
    is_ending_ = true;
    threads_.wait_until_idle(SteadyClock::time_point::max());
  }

  WatchEnd run() {
    const WatchEnd::Cause cause = keep_up();
    return {cause, arrivals_.canvas().assignment.name, record_, obstacles_};
  }

 private:
  using Cause = WatchEnd::Cause;

  Cause keep_up() try {
    record_.begin();

    // One that has passed before is checked when there is work for it.
    if (record_.watch().value().spec_digest != spec_.spec().digest) spec_.tests();
    for (;;) {
      const auto next_poll = deadline_after(request_.every);
      if (!record_.watch()) return Cause::stopped;
      const bool holds_lease = take_lease();
      if (!holds_lease && request_.is_once) return Cause::watched_by_another;
      if (holds_lease && poll()) return arrivals_.has_locked() ? Cause::locked : Cause::polled_once;
      Cancellation{request_.stop}.sleep(next_poll - SteadyClock::now());
    }
  } catch (const Cancelled&) {
    return Cause::stopped;
  }

  bool take_lease() try {
    if (!lease_)
      lease_.emplace(context_.database(), record_.owner(), record_.lease_subject(),
                     quiet_.progress(), tasks::LeaseTerms{.wait = 0ms});
    return true;
  } catch (const Error& error) {
    if (error.code() != Code::conflict) throw;
    context_.progress()("Standing by, while another watches this assignment");
    return false;
  }

  // Says whether that was the last.
  bool poll() {
    Messages obstacles;
    bool is_last = false;
    try {
      arrivals_.poll();
      spec_.refresh();
      obstacles = start_answers();
      is_last = request_.is_once || arrivals_.has_locked();
      // Most polls bring a few, and staff should see those at once too.
      const bool is_idle = threads_.wait_until_idle(is_last ? SteadyClock::time_point::max()
                                                            : deadline_after(request_.every / 2));
      if (is_last && recording_.valid()) recording_.wait();
      if (is_idle || SteadyClock::now() >= record_by_) start_recording();
      if (is_last && recording_.valid()) recording_.wait();
    } catch (const Error& error) {
      if (request_.is_once || !may_pass_later(error)) throw;
      obstacles.push_back(explain(error));
    }
    {
      const std::lock_guard lock{mutex_};
      // What could not be sent gets another poll, though the assignment has locked.
      is_last &= request_.is_once || unsent_.empty() || ++polls_after_lock_ > 10;
      add_once(obstacles, std::exchange(unsent_, {}));
      if (unrecorded_) obstacles.push_back(*unrecorded_);
    }
    for (const Message& each : obstacles) {
      if (!is_last && std::ranges::count(obstacles_, each) == 0) context_.progress()(notice(each));
    }
    obstacles_ = std::move(obstacles);
    try {
      lease_->while_held([&] {
        record_.note_poll(obstacles_.empty() ? std::nullopt : std::optional{join(obstacles_, " ")});
      });
    } catch (const Error& error) {
      if (error.code() != Code::conflict && !may_pass_later(error)) throw;
      // It has passed to another, or may have.
      threads_.wait_until_idle(SteadyClock::time_point::max());
      lease_.reset();
    }
    context_.progress()("Watching " + arrivals_.canvas().assignment.name);
    return is_last;
  }

  Messages start_answers() {
    std::unique_lock lock{mutex_};
    // Taken first, so that one which ends meanwhile is not taken for new.
    auto busy = under_way_;
    lock.unlock();
    auto [arrivals, obstacles] = arrivals_.unanswered(spec_.spec(), record_.answers(),
                                                      record_.watch().value_or(Watch{}).started_at);
    std::erase_if(arrivals, [&](const Arrival& each) {
      return !busy.emplace(each.answer.student_id, each.answer.subject).second;
    });
    if (std::ranges::any_of(arrivals,
                            [](const Arrival& each) { return each.pushed_to.has_value(); }) &&
        !Pace{quiet_, {}}.has_room()) {
      std::erase_if(arrivals, [](const Arrival& each) { return each.pushed_to.has_value(); });
      obstacles.emplace_back(
          "Some pushes are waiting, since GitHub limits how many comments may be left.");
    }
    if (arrivals.empty()) return obstacles;
    auto answerer = std::make_shared<Answerer>(quiet_, arrivals_.canvas(), record_, *lease_,
                                               nullptr, Message{}, request_.grading.jobs);
    try {
      answerer->tests = spec_.tests();
    } catch (const Error& error) {
      if (may_pass_later(error)) throw;
      answerer->spec_fault = explain(error);
      obstacles.push_back(answerer->spec_fault);
    }
    for (Arrival& each : arrivals) {
      const auto next_allowed = record_.admit(each.answer, spec_.spec().feedback_limit);
      lock.lock();
      under_way_.emplace(each.answer.student_id, each.answer.subject);
      lock.unlock();
      threads_.add([this, answerer, arrival = std::move(each), next_allowed] {
        answer(*answerer, arrival, next_allowed);
      });
    }
    return obstacles;
  }

  void answer(const Answerer& answerer, const Arrival& arrival,
              std::optional<Instant> next_allowed) {
    const std::string& name = arrival.handin.pulled->full_name;
    const std::string who = one_line(name.empty() ? arrival.answer.student_id : name) + ", " +
                            arrival.answer.subject.substr(0, 14);
    try {
      if (!is_ending_ && !request_.stop.stop_requested()) {
        auto [summary, report] = answerer.answer(arrival, next_allowed);
        if (!context_.identity().is_remote) context_.progress()(notice(who + ": " + summary));
        const std::lock_guard lock{mutex_};
        if (report)
          reports_[arrival.answer.spec_digest][arrival.handin.source] = std::move(*report);
      }
    } catch (const std::exception& failure) {
      const std::lock_guard lock{mutex_};
      if (unsent_.size() < 3)
        add_once(unsent_, {"Some feedback has not been sent. " + explain(failure)});
    }
    const std::lock_guard lock{mutex_};
    under_way_.erase({arrival.answer.student_id, arrival.answer.subject});
  }

  void start_recording() {
    if (recording_.valid() && recording_.wait_for(0s) != std::future_status::ready) return;
    record_by_ = deadline_after(30s);
    const Watch before = record_.watch().value_or(Watch{});
    const std::string spec = spec_.spec().digest;
    const std::string work = arrivals_.digest();
    // One that failed is not tried again at every poll.
    if ((before.spec_digest == spec && before.class_digest == work) ||
        (std::exchange(last_tried_, spec + work) == spec + work && SteadyClock::now() < retry_at_))
      return;
    retry_at_ = deadline_after(1min);
    RunRequest grading = request_.grading;
    grading.pull.choice = {{{}, arrivals_.canvas().course_id}, arrivals_.canvas().assignment.id};
    grading.pull.may_be_empty = true;
    grading.pull.pushes = RepositoryRecord::Reading::stored;
    grading.known_spec = spec;
    const std::lock_guard lock{mutex_};
    grading.known_reports = std::move(std::exchange(reports_, {})[spec]);
    recording_ = in_background([this, grading = std::move(grading), work,
                                is_new_spec = before.spec_digest != spec]() mutable {
      std::optional<Message> obstacle;
      try {
        obstacle = record(std::move(grading), work, is_new_spec);
      } catch (const std::exception& failure) {
        obstacle = "The latest work is not in the assignment's record. " + explain(failure);
      }
      const std::lock_guard ending{mutex_};
      unrecorded_ = std::move(obstacle);
    });
  }

  std::optional<Message> record(RunRequest grading, const std::string& work, bool is_new_spec) {
    const auto last =
        gradebook::last_run_of_class(context_.database(), record_.owner(), record_.scope());
    const bool is_same_spec = last && last->spec_digest == grading.known_spec;
    // What staff have graded since with another spec is not replaced.
    const bool may_start_run = !last || (!is_same_spec && is_new_spec && !grading.is_upload);
    if (is_same_spec) {
      grading.live_run_id = last->run_id;
      grading.solution.reset();
    }
    const bool is_settled = last && gradebook::is_settled(context_.database(), *last);
    if ((!is_same_spec && !may_start_run) || is_settled || grade_class(quiet_, grading).empty()) {
      return compose(
          "Hand-ins are answered, but no longer added to the record, since you have {}. Grade "
          "again to add them.",
          is_settled ? "posted, reviewed, cut off or added to its latest run"
                     : "graded with another spec");
    }
    record_.note_recorded(*grading.known_spec, work);
    return std::nullopt;
  }

  Context& context_;
  Context quiet_;
  const WatchRequest& request_;
  WatchedSpec spec_;
  Arrivals arrivals_;
  WatchRecord record_;
  std::optional<tasks::Lease> lease_;
  Messages obstacles_;
  int polls_after_lock_ = 0;
  std::string last_tried_;
  SteadyClock::time_point record_by_ = deadline_after(30s);
  SteadyClock::time_point retry_at_;
  std::atomic<bool> is_ending_ = false;

  std::mutex mutex_;  // for the next four
  std::set<std::pair<std::string, std::string>> under_way_;
  std::map<std::string, std::map<std::string, grading::TestReport>>
      reports_;  // by spec, then by source
  Messages unsent_;
  std::optional<Message> unrecorded_;

  std::future<void> recording_;
  ThreadPool threads_;
};

}  // namespace

bool may_pass_later(const Error& error) {
  return error.code() == Code::unavailable || error.code() == Code::over_quota ||
         is_storage_failure(error);
}

Messages cautions_for_watch(const canvas::Assignment& assignment, bool has_solution,
                            bool can_be_divided, bool shows_output) {
  Messages cautions;
  if (const auto reason = reason_against_comment(assignment, {}))
    cautions.emplace_back(*reason + " Until then, feedback in Canvas waits.");
  if (!has_solution)
    cautions.emplace_back(
        "The spec has no solution, so nothing has shown that right work passes its tests.");
  if (!can_be_divided && shows_output)
    cautions.emplace_back(
        "Students get what the visible tests print. Their code runs beside the hidden tests, so it "
        "could print those.");
  if (!can_be_divided && !shows_output)
    cautions.emplace_back(
        "This autograder's hidden tests cannot be kept out of its sandbox, so students get the "
        "names and verdicts of its visible tests alone. {?terminal}With {--show-output} they also "
        "get what "
        "those print.");
  return cautions;
}

WatchPreview preview_watch(Context& context, const WatchRequest& request) {
  WatchedSpec spec{context, request};
  Arrivals arrivals{context, open_watched(context, request, spec.spec())};
  arrivals.poll();
  const auto tests = spec.tests();
  const canvas::Assignment& assignment = arrivals.canvas().assignment;
  const WatchRecord record{
      context.database(), context.owner(),
      gradebook::assignment_at(context.database(), context.owner(), place_of(arrivals.canvas()))
          .value_or("")};
  return {assignment.name,
          arrivals
              .unanswered(spec.spec(), record.answers(),
                          record.watch().value_or(Watch{.started_at = now()}).started_at)
              .arrivals.size(),
          tests->has_solution(),
          cautions_for_watch(assignment, tests->has_solution(),
                             grading::can_be_divided(spec.spec()), request.shows_output)};
}

WatchEnd watch(Context& context, const WatchRequest& request) {
  return Watcher{context, request}.run();
}

}  // namespace homeroom::staff
