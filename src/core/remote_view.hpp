// Words results and errors for a caller who is elsewhere: with no path of this machine, and no
// flag.
#pragma once
#include "base/json.hpp"
#include "core/context.hpp"

namespace homeroom {

// The operator is told the whole of an internal error, and a remote caller only that there was one.
Error as_told_to(const Context& context, const std::exception& failure);

// In a result, each path becomes its file's name, or null.
void hide_paths(json::value& result);

// The same, for a failure that was recorded as text.
std::string as_told_to(const Context& context, const std::string& failure);

}  // namespace homeroom
