// Counts requests, for Prometheus.
#pragma once
#include <array>
#include <map>
#include <mutex>

#include "base/cancellation.hpp"
#include "store/database.hpp"

namespace homeroom::server {

// Thread-safe.
class Metrics {
 public:
  // The texts must live for ever, and be few.
  void count(std::string_view method, std::string_view route, int status, Seconds time);
  std::string text(store::Database& database) const;

 private:
  static constexpr std::array bounds{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, 60.0};
  struct Times {
    std::array<std::int64_t, bounds.size() + 1> counts{};
    double sum = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::tuple<std::string_view, std::string_view, int>, std::int64_t> requests_;
  std::map<std::string_view, Times> times_;
};

}  // namespace homeroom::server
