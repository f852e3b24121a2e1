// Going on after a write whose outcome is not known.
#pragma once
#include <thread>

#include "base/error.hpp"
#include "base/http.hpp"

namespace homeroom {

// A service may still be carrying out a write whose reply was lost.
constexpr std::chrono::milliseconds time_to_land{2000};

// For work that is safe to start over, though a request within it is not safe to repeat.
template <class Failure = Error, class Work>
auto retry_while_unavailable(Work work, std::chrono::milliseconds least_pause = {}) {
  for (int tries = 1;; ++tries) {
    try {
      return work();
    } catch (const Failure& failure) {
      if (failure.code() != Code::unavailable || tries == http::most_attempts_after_failure) throw;
      std::this_thread::sleep_for(std::max(least_pause, http::backoff(tries)));
    }
  }
}

}  // namespace homeroom
