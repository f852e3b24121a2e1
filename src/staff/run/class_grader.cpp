#include "staff/run/class_grader.hpp"

#include <fmt/core.h>

#include <deque>
#include <numeric>

#include "base/crypto.hpp"
#include "base/parallel.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "grading/feedback.hpp"
#include "staff/run/distributed/leader.hpp"

namespace homeroom::staff {
namespace {

using namespace std::chrono_literals;

std::string digest_of(const Files& files) {
  std::string all;
  for (const auto& [path, file] : files)
    all += fmt::format("{}\n{}{}\n", path, sha256_hex(file.bytes), file.executable);
  return sha256_hex(all);
}

// What the result says of the student and of Canvas, which no reuse may make stale.
void label(SubmissionResult& result, const Handin& handin) {
  result.id = handin.id;
  const std::string& name = handin.pulled ? handin.pulled->full_name : handin.name;
  result.name = name.empty() ? Omittable<std::string>{} : name;
  if (handin.is_from_canvas) result.late = handin.is_late;
  if (!handin.attachment_ids.empty()) result.attachment_ids = handin.attachment_ids;
  if (!handin.pulled) return;
  result.submitted_at = handin.pulled->submitted_at;
  result.seconds_late = handin.pulled->seconds_late;
  result.canvas = handin.pulled->state;
}

double possible_points(const Spec& spec) {
  double points = 0;
  for (const Part& part : spec.parts) points += part.points();
  return points;
}

class ClassGrader final : Backlog, ClassWork {
 public:
  ClassGrader(const ClassWork& work, Run& run)
      : ClassWork{work},
        results_{run.submissions},
        digests_(roster.handins.size()),
        // Another build of Homeroom may grade differently.
        conditions_{sha256_hex(fmt::format("{} {} {}", conditions_of(spec, toolchain),
                                           toolchain.prepared_at, build_identity()))},
        for_anyone_(roster.handins.size()) {
    results_.resize(roster.handins.size());
    std::iota(for_anyone_.begin(), for_anyone_.end(), 0);
    if (time) cancellation_.deadline = deadline_after(*time);
  }

  // Returns how many results were reused.
  std::int64_t grade_all(Grader& first) {
    std::vector<std::future<void>> workers;
    try {
      workers.push_back(in_background([&] { work(first); }));
      while (workers.size() < std::min(jobs, results_.size())) {
        workers.push_back(in_background([&] {
          Grader own{spec, host};
          work(own);
        }));
      }
      oversee();
    } catch (...) {
      give_up();
      throw;
    }
    for (auto& worker : workers) worker.get();
    ledger.save();
    return reused_;
  }

 private:
  bool is_over() const { return has_given_up_ || done_ == results_.size(); }

  void give_up() {
    const std::lock_guard lock{mutex_};
    has_given_up_ = true;
    changed_.notify_all();
  }

  // A class that takes a moment is never offered to others.
  void oversee() {
    std::optional<Leader> leader;
    const auto until_offer = takes_help && results_.size() > 200 ? 30ms : 250ms;
    for (auto next_save = deadline_after(250ms);;) {
      {
        std::unique_lock lock{mutex_};
        if (changed_.wait_for(lock, leader ? 30ms : until_offer, [&] { return is_over(); })) return;
      }
      if (!leader && takes_help && !toolchain.missing && waiting() > 0)
        leader.emplace(database, task, terms_for(spec, toolchain, host),
                       static_cast<Backlog&>(*this));
      if (leader) leader->exchange();
      if (SteadyClock::now() < next_save) continue;
      ledger.save();
      next_save = deadline_after(250ms);
    }
  }

  void work(Grader& grader) try {
    while (const auto place = take(Taker::leader)) {
      if (const auto submission = prepare(*place)) {
        attempt(*place, [&] { grader.grade(*submission, results_[*place]); });
        finish(*place);
      }
    }
  } catch (...) {
    give_up();
    throw;
  }

  // The leader's own jobs wait, since a helper's share may come back.
  std::optional<std::size_t> take(Taker taker) {
    std::unique_lock lock{mutex_};
    auto* queue = &for_anyone_;
    if (taker == Taker::leader) {
      changed_.wait(lock,
                    [&] { return is_over() || !for_anyone_.empty() || !for_leader_.empty(); });
      if (!for_leader_.empty()) queue = &for_leader_;
    }
    if (is_over() || queue->empty()) return std::nullopt;
    const std::size_t place = queue->front();
    queue->pop_front();
    return place;
  }

  // False if it failed, which leaves the submission not_graded.
  bool attempt(std::size_t place, const std::function<void()>& step) try {
    step();
    return true;
  } catch (const std::exception& failure) {
    if (is_storage_failure(failure)) throw;
    results_[place] = {.status = Status::not_graded,
                       .max_score = possible_points(spec),
                       .reason = excerpt_of(explain(failure)),
                       .work = results_[place].work};
    return false;
  }

  // Empty if that is the end of it: it has an earlier result, or cannot be graded.
  std::optional<Submission> prepare(std::size_t place) {
    const Handin& handin = roster.handins[place];
    SubmissionResult& result = results_[place];
    std::optional<Submission> to_grade;
    attempt(place, [&] {
      Submission submission = unpack(handin);
      result = {.work = digest_of(submission.files)};
      ledger.add_files(*result.work, submission.files);
      if (toolchain.missing) throw Error{Code::unavailable, {*toolchain.missing, ""}};
      digests_[place] = sha256_hex(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", conditions_, handin.id,
                                               handin.name, handin.pulled.has_value(),
                                               join(submission.flags, "\n"), *result.work));
      if (auto known = ledger.find(digests_[place])) {
        result = std::move(*known);
        ++reused_;
      } else if (cancellation_.is_cancelled()) {
        throw Error{
            Code::over_quota,
            {"The run reached this server's limit of time", "Start it again, to go on from here."}};
      } else {
        label(result, handin);
        to_grade = std::move(submission);
      }
    });
    if (!to_grade) finish(place);
    return to_grade;
  }

  void finish(std::size_t place) {
    label(results_[place], roster.handins[place]);
    ledger.add(results_[place], digests_[place]);
    const std::lock_guard lock{mutex_};
    progress({"Grading", ++done_, results_.size()});
    if (is_over()) changed_.notify_all();
  }

  std::size_t waiting() override {
    const std::lock_guard lock{mutex_};
    return for_anyone_.size();
  }

  std::optional<std::pair<std::size_t, WorkItem>> next_item() override {
    const auto place = take(Taker::anyone);
    const auto submission = place ? prepare(*place) : std::nullopt;
    if (!submission) return std::nullopt;
    return {{*place,
             {results_[*place], packed(submission->files), submission->is_from_canvas,
              submission->notes, submission->flags}}};
  }

  void take_result(std::size_t place, SubmissionResult result) override {
    results_[place] = std::move(result);
    finish(place);
  }

  void put_back(std::size_t place, Taker taker) override {
    const std::lock_guard lock{mutex_};
    (taker == Taker::leader ? for_leader_ : for_anyone_).push_front(place);
    changed_.notify_all();
  }

  std::vector<SubmissionResult>& results_;
  std::vector<std::string> digests_;  // of all that each result depends on
  std::string conditions_;
  Cancellation cancellation_;
  std::atomic<std::int64_t> reused_ = 0;

  std::mutex mutex_;  // for those below
  std::condition_variable changed_;
  std::deque<std::size_t> for_anyone_;
  std::deque<std::size_t> for_leader_;
  std::size_t done_ = 0;
  bool has_given_up_ = false;
};

}  // namespace

void test_class(const ClassWork& work, Grader& first, Run& run) {
  run.reused = ClassGrader{work, run}.grade_all(first);
}

}  // namespace homeroom::staff
