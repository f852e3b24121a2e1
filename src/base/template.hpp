// Fills the Mustache templates under assets/.
#pragma once
#include <string>
#include <string_view>

#include "base/json.hpp"

namespace homeroom {

// Values go in as they are, so the caller escapes them for the language of the file.
// An empty string counts as false.
std::string render_template(std::string_view asset_name, const json::value& values);

}  // namespace homeroom
