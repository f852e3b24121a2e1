// Answers MCP messages of either era, on any transport. It keeps nothing between them.
#pragma once
#include <map>
#include <span>

#include "core/operation.hpp"
#include "operations/table.hpp"

namespace homeroom::mcp {

struct Transport {
  const std::map<std::string, std::string>* headers = nullptr;  // of HTTP, names in lower case
  std::function<void(const json::value&)> notify;               // if it can
};

struct Answer {
  json::value message;  // null if none is due
  int http_status = 200;
};

Answer answer(Context& context, const json::value& message, const Transport& transport,
              std::span<const Operation> table = operations::all_operations());
// For what could not be parsed.
Answer answer_to_garbage();

}  // namespace homeroom::mcp
