// The queries of a .sql file, each under a line "-- name: …".
#pragma once
#include <map>
#include <string_view>

namespace homeroom::store {

std::map<std::string_view, std::string_view> queries_in(std::string_view file);

std::string_view query(std::string_view file, std::string_view name);

}  // namespace homeroom::store
