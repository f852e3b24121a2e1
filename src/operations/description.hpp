// What Homeroom says of itself to other programs, from the table of operations.
#pragma once
#include "operations/operation.hpp"

namespace homeroom::operations {

// A JSON document that MCP offers.
struct Resource {
  std::string uri;
  std::string_view name;
  std::string_view description;
  std::function<json::value(const Settings&)> read;
};
const std::vector<Resource>& all_resources();

json::object capabilities(const Settings& settings);
json::object oasf_record(const Settings& settings);
json::object fact_card(const Settings& settings);

}  // namespace homeroom::operations
