// Runs blocking calls side by side.
#pragma once
#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace homeroom {

template <class Work>
auto in_background(Work work) {
  return std::async(std::launch::async, std::move(work));
}

// Calls work(0) to work(count - 1), a few at a time. After a failure no more are started.
template <class Work>
void parallel_for(std::size_t count, Work work, std::size_t width = 8) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    try {
      for (auto index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min(count, width); ++i) helpers.push_back(in_background(drain));
  drain();
  for (auto& helper : helpers) helper.get();
}

}  // namespace homeroom
