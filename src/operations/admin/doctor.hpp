// The result of `doctor`, which `login` gives too.
#pragma once
#include <vector>

#include "accounts/checks.hpp"
#include "core/view.hpp"

namespace homeroom::operations {

struct Checks {
  std::vector<accounts::Check> checks;
};
BOOST_DESCRIBE_STRUCT(Checks, (), (checks))

View present_checks(const Checks& output);

}  // namespace homeroom::operations
