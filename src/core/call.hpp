// Calls an operation for a program, whose input nothing has checked yet.
#pragma once
#include "base/error.hpp"
#include "core/operation.hpp"

namespace homeroom {

struct Problem {
  std::string type;   // as Pydantic names it
  std::string field;  // empty for the input as a whole
  std::string message;
};

struct BadInput : Error {
  explicit BadInput(std::vector<Problem> found);
  std::vector<Problem> problems;
};

// Empty unless it is JSON within the limits of nesting and of the number of values.
std::optional<json::value> parse_request(std::string_view text);
// The fields that a program may give, each in its own type. Unknown ones are left out.
json::object checked_input(const Operation& operation, const json::value& given);
void require_permission(const Context& context, const Operation& operation);

// These take checked input.
json::value call(Context& context, const Operation& operation, const json::object& input);
std::string call_for_text(Context& context, const Operation& operation, const json::object& input);

}  // namespace homeroom
