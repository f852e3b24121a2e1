// The result of `doctor`, which `login` gives too.
#pragma once
#include <vector>

#include "operations/view.hpp"
#include "workflow/checks.hpp"

namespace homeroom::operations {

struct Checks {
  std::vector<workflow::Check> checks;
};
BOOST_DESCRIBE_STRUCT(Checks, (), (checks))

View present_checks(const Checks& output);

}  // namespace homeroom::operations
