// The NAME=value format of .env and of the user's config file.
#pragma once
#include <map>
#include <string>
#include <string_view>

namespace homeroom {

using Variables = std::map<std::string, std::string, std::less<>>;

// Passes over lines that set nothing: a .env often serves other programs too.
Variables parse_dotenv(std::string_view text);
// Sets the variables, and leaves every other line as it was.
std::string update_dotenv(std::string_view text, const Variables& changes);

}  // namespace homeroom
