// What Homeroom says of itself to other programs, from the table of operations.
#pragma once
#include "core/operation.hpp"

namespace homeroom::interop {

// A JSON document that MCP offers.
struct Resource {
  std::string uri;
  std::string_view name;
  std::string_view description;
  std::function<json::value(const Context&)> read;
};
const std::vector<Resource>& all_resources();

json::object capabilities(const Context& context);
json::object oasf_record(const Context& context);
json::object fact_card(const Context& context);

}  // namespace homeroom::interop
