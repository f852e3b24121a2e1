#include "server/throttle.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace homeroom::server {

using namespace std::chrono_literals;

Throttle::Ticket Throttle::admit(const std::string& client) {
  const std::lock_guard lock{mutex_};
  const auto time = SteadyClock::now();
  if (time - swept_at_ > 1min) {
    swept_at_ = time;
    std::erase_if(clients_, [&](const auto& each) {
      return each.second.under_way == 0 && time - each.second.seen_at > 1min;
    });
  }
  Client& own = clients_.try_emplace(client, per_minute_, time).first->second;
  const Seconds idle = time - std::exchange(own.seen_at, time);
  own.allowance = std::min(per_minute_, own.allowance + (idle / 1min * per_minute_));
  if (own.allowance < 1) {
    throw TooManyRequests{
        fmt::format("You have made more than {} requests in a minute", per_minute_),
        std::llround(std::ceil((1 - own.allowance) * 60 / per_minute_))};
  }
  if (own.under_way >= at_once_)
    throw TooManyRequests{fmt::format("You have {} requests under way", at_once_), 1};
  own.allowance -= 1;
  ++own.under_way;
  return {&own, [this](Client* ended) {
            const std::lock_guard guard{mutex_};
            --ended->under_way;
          }};
}

}  // namespace homeroom::server
