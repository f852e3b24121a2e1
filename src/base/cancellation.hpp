// Ends a blocking call when it is told to stop, or when its deadline passes.
#pragma once
#include <chrono>
#include <condition_variable>
#include <stop_token>

#include "base/error.hpp"

namespace homeroom {

using Seconds = std::chrono::duration<double>;

struct Cancelled : Error {
  Cancelled()
      : Error{Code::unavailable, {"The work was stopped before it ended", "Start it again."}} {}
};

using SteadyClock = std::chrono::steady_clock;

inline SteadyClock::time_point deadline_after(Seconds wait) {
  return SteadyClock::now() + std::chrono::duration_cast<SteadyClock::duration>(wait);
}

struct Cancellation {
  std::stop_token stop;
  SteadyClock::time_point deadline = SteadyClock::time_point::max();

  bool is_cancelled() const { return stop.stop_requested() || SteadyClock::now() >= deadline; }

  // These throw Cancelled once it is cancelled.
  template <class Lock, class Predicate>
  void wait(std::condition_variable_any& change, Lock& lock, Predicate is_ready) const {
    if (!change.wait_until(lock, stop, deadline, is_ready)) throw Cancelled{};
  }
  void sleep(Seconds time) const {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any{}.wait_until(lock, stop, std::min(deadline, deadline_after(time)),
                                             [] { return false; });
    if (is_cancelled()) throw Cancelled{};
  }
};

}  // namespace homeroom
