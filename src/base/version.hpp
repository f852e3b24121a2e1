// The version of this build.
#pragma once
#include <string_view>

namespace homeroom {
std::string_view version();
}
