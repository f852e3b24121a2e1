// Serves HTTP and the agent socket until SIGINT or SIGTERM.
#pragma once
#include "server/options.hpp"
#include "workflow/context.hpp"

namespace homeroom::server {

// Says where it listens through the context's progress.
void serve(workflow::Context& context, const Options& options);

}  // namespace homeroom::server
