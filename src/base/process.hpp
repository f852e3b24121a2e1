// Other processes on this machine.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace homeroom {

struct Finished {
  int exit_code;
  std::string output;  // standard output and error together
};

// Runs a trusted program with no shell and no input. It gets PATH and `environment` ("NAME=value")
// alone, so no token reaches it. Empty when the program is not installed.
std::optional<Finished> run_program(const std::vector<std::string>& command,
                                    std::vector<std::string> environment = {});

struct Converted {
  int exit_code = 0;
  std::string output;
  std::string errors;
  bool hit_a_limit = false;
};
// Runs a program on someone else's file, which is its standard input, within 2 minutes of CPU time,
// 2 GB of memory and 256 MB of output. Empty when the program is not installed.
std::optional<Converted> convert(std::vector<std::string> command, std::string_view input);

// For exec. Valid while the strings are.
std::vector<char*> c_strings(const std::vector<std::string>& strings);

// Runs git in a folder, deaf to the user's configuration and to any hook.
std::optional<Finished> run_git(const std::string& folder, std::vector<std::string> arguments);

// The cores that this process may use.
int available_cores();
// Where this program is.
std::filesystem::path own_folder();
// Differs between any two builds of this program.
std::string build_identity();

// Names this process in a way that no other, on any machine, shares.
std::string process_identity();
// True only when that process ran on this machine and is known to be gone.
bool has_exited(std::string_view identity);

}  // namespace homeroom
