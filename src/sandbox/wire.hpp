// Messages are lists of byte strings: their count, then each one's length and bytes.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace homeroom::sandbox {

using Frame = std::vector<std::string>;

void append_message(std::string& out, const std::vector<std::string_view>& fields);
// Takes one off the front. Empty, with nothing taken, if it is incomplete or malformed.
std::optional<Frame> take_message(std::string_view& bytes);

}  // namespace homeroom::sandbox
