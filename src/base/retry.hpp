#pragma once
#include <thread>

#include "base/error.hpp"
#include "base/http.hpp"

namespace homeroom {

// For work that is safe to start over, though a request within it is not safe to repeat.
template <class Failure = Error, class Work>
auto retry_while_unavailable(Work work) {
  for (int tries = 1;; ++tries) {
    try {
      return work();
    } catch (const Failure& failure) {
      if (failure.code() != Code::unavailable || tries == http::most_attempts_after_failure) throw;
      std::this_thread::sleep_for(http::backoff(tries));
    }
  }
}

}  // namespace homeroom
