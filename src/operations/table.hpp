// Every operation that Homeroom has.
#pragma once
#include "core/context.hpp"
#include "core/operation.hpp"

namespace homeroom::operations {

const std::vector<Operation>& all_operations();
const Operation& operation_named(std::string_view name);
Program whole_program();

}  // namespace homeroom::operations
