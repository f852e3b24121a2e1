// Serves HTTP, MCP and the agent socket, and runs tasks, until SIGINT or SIGTERM.
#pragma once
#include "core/context.hpp"
#include "server/options.hpp"

namespace homeroom::server {

// Says where it listens through `announce`.
void serve(const Settings& settings, const Options& options, const Progress& announce);
// Runs tasks alone.
void work(const Settings& settings);

}  // namespace homeroom::server
