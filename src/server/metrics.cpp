#include "server/metrics.hpp"

#include <fmt/core.h>

#include "tasks/record.hpp"

namespace homeroom::server {
namespace {

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

}  // namespace

void Metrics::count(std::string_view method, std::string_view route, int status, Seconds time) {
  const std::lock_guard lock{mutex_};
  ++requests_[{route, method, status}];
  Times& times = times_[route];
  ++times.counts.at(std::ranges::lower_bound(bounds, time.count()) - bounds.begin());
  times.sum += time.count();
}

std::string Metrics::text(store::Database& database) const {
  std::string text = heading("homeroom_tasks", "gauge", "Tasks and runs in the store.");
  for (const auto& [status, count] : tasks::count_by_status(database))
    text += fmt::format("homeroom_tasks{{status=\"{}\"}} {}\n", status, count);

  const std::lock_guard lock{mutex_};
  text +=
      heading("homeroom_http_requests_total", "counter", "Requests that this process answered.");
  for (const auto& [labels, count] : requests_) {
    const auto& [route, method, status] = labels;
    text +=
        fmt::format("homeroom_http_requests_total{{method=\"{}\",route=\"{}\",status=\"{}\"}} {}\n",
                    method, route, status, count);
  }
  constexpr char duration[] = "homeroom_http_request_duration_seconds";
  text += heading(duration, "histogram", "From a request's headers to its response's.");
  for (const auto& [route, times] : times_) {
    std::int64_t count = 0;
    for (std::size_t index = 0; index < times.counts.size(); ++index) {
      count += times.counts.at(index);
      text +=
          fmt::format("{}_bucket{{route=\"{}\",le=\"{}\"}} {}\n", duration, route,
                      index < bounds.size() ? fmt::format("{}", bounds.at(index)) : "+Inf", count);
    }
    text += fmt::format("{0}_sum{{route=\"{1}\"}} {2}\n{0}_count{{route=\"{1}\"}} {3}\n", duration,
                        route, times.sum, count);
  }
  return text;
}

}  // namespace homeroom::server
