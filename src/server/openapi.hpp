// Describes every route, for programs and for people.
#pragma once
#include "base/json.hpp"
#include "base/settings.hpp"

namespace homeroom::server {

json::object openapi();
// It needs no script and no other host.
std::string docs_page(const Settings& settings);

}  // namespace homeroom::server
