// Parses the arguments against the table of commands.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace homeroom::cli {

// Empty when help or the version was asked for, and has been printed.
std::optional<Call> parse_arguments(std::vector<std::string> arguments, Console& console);

}  // namespace homeroom::cli
