// How long work says what it is doing. The front end decides whether and how to show it.
#pragma once
#include <functional>
#include <string>

#include "base/message.hpp"

namespace homeroom {

struct Activity {
  Activity(const char* words) : text{words} {}
  Activity(std::string words, std::size_t so_far = 0, std::size_t in_all = 0)
      : text{std::move(words)}, done{so_far}, total{in_all} {}

  std::string text;
  std::size_t done = 0;
  std::size_t total = 0;   // 0 when the work is not counted
  bool is_notice = false;  // must be shown, and stay
};

// Notices go to whoever runs the process, and to no remote caller.
inline Activity notice(const Message& words) {
  Activity activity{words.local()};
  activity.is_notice = true;
  return activity;
}

// May be called from any thread.
using Progress = std::function<void(const Activity&)>;

}  // namespace homeroom
