// How long a blocking call may go on: until it is told to stop, or until a deadline.
#pragma once
#include <chrono>
#include <condition_variable>
#include <stop_token>

#include "base/error.hpp"

namespace homeroom {

using Seconds = std::chrono::duration<double>;

struct GaveUp : Error {
  GaveUp()
      : Error{Code::unavailable, {"The work was stopped before it ended", "Start it again."}} {}
};

struct Patience {
  using Clock = std::chrono::steady_clock;

  std::stop_token stop;
  Clock::time_point deadline = Clock::time_point::max();

  static Clock::time_point after(Seconds wait) {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
  }
  bool has_run_out() const { return stop.stop_requested() || Clock::now() >= deadline; }

  // These throw GaveUp when it runs out.
  template <class Lock, class Predicate>
  void wait(std::condition_variable_any& change, Lock& lock, Predicate is_ready) const {
    if (!change.wait_until(lock, stop, deadline, is_ready)) throw GaveUp{};
  }
  void sleep(Seconds time) const {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any{}.wait_until(lock, stop, std::min(deadline, after(time)),
                                             [] { return false; });
    if (has_run_out()) throw GaveUp{};
  }
};

}  // namespace homeroom
