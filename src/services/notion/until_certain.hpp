#pragma once
#include <thread>

#include "services/notion/client.hpp"

namespace homeroom::notion {

// Repeats work that looks at the page before it writes, while the outcome of a write is unknown.
template <class Work>
auto until_certain(Work work) {
  constexpr int most_attempts = 4;
  for (int tries = 1;; ++tries) {
    try {
      return work();
    } catch (const InDoubt&) {
      if (tries == most_attempts) throw;
      std::this_thread::sleep_for(http::backoff(tries));
    }
  }
}

}  // namespace homeroom::notion
