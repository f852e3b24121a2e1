// Each outside service, with the caller's own token.
#pragma once
#include "services/github/api.hpp"
#include "services/notion/client.hpp"
#include "workflow/context.hpp"

namespace homeroom::workflow {

http::Endpoint canvas_endpoint(const Context& context);
github::Api github_api(Context& context);
notion::Client notion_client(Context& context);

}  // namespace homeroom::workflow
