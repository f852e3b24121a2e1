// How long work says what it is doing. The front end decides whether and how to show it.
#pragma once
#include <functional>
#include <string_view>

namespace homeroom {

// May be called from any thread.
using Progress = std::function<void(std::string_view activity)>;

}  // namespace homeroom
