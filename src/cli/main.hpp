// The command line.
#pragma once
#include <string>
#include <vector>

namespace homeroom::cli {

// Returns the exit code: 0 done, 1 failed, 2 bad usage, 4 credentials needed.
int main(std::vector<std::string> arguments);

}  // namespace homeroom::cli
