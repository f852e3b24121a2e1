// Takes out of text whatever would let its reader into Canvas or another account.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "brief/document.hpp"

namespace homeroom::brief {

// Removes the secret from each address of a Canvas file, access tokens, and the user's `tokens`.
std::string without_secrets(std::string_view text, const std::vector<std::string>& tokens);
void remove_secrets(Blocks& blocks, const std::vector<std::string>& tokens);

}  // namespace homeroom::brief
