// The socket's commands, as files.
#pragma once
#include <filesystem>

#include "agents/flow.hpp"

namespace homeroom::agents {

// Between them, in any order, the files hold one set of nodes and one flow.
Flow read_flow_files(const std::vector<std::filesystem::path>& files, const Limits& limits);

// "Grader", or "Grader (scripted)".
std::string speaker_of(const json::value& message);

}  // namespace homeroom::agents
