// Decides who may use the server, and as whom.
#pragma once
#include "core/context.hpp"
#include "server/message.hpp"
#include "server/options.hpp"

namespace homeroom::server {

constexpr char session_cookie[] = "cga_session";

// Any web page can send a request to localhost.
std::optional<Response> refusal_of_origin(const Request& request, const Options& options);
// With no credentials to ask for, the client must be on this computer. A page can have its own name
// resolve to loopback, and a proxy makes a stranger look local.
std::optional<Response> refusal_of_stranger(const Request& request, const Options& options,
                                            int status);

// As a proxy that is on this computer, or in HOMEROOM_PROXIES, reports it.
std::string client_address(const Request& request, const Options& options);

// 0 for the operator.
std::int64_t user_id_of(const Context& caller);

// For a request that neither of those refused. May block. Throws Code::signed_out.
Context caller_of(Context& server, const Request& request, const Options& options);

}  // namespace homeroom::server
