// Keeps each user's copy of a course's module items in the store up to date.
#pragma once
#include "courses/material/module_texts.hpp"
#include "courses/selection.hpp"
#include "search/material.hpp"

namespace homeroom::courses {

enum class Freshness {
  within_ttl,    // with no request while it lasts
  same_outline,  // and only if the list of modules, with its revision times, has not changed
  now,
};

struct ReadModules {
  search::Materials materials;
  Messages warnings;
};
ReadModules read_modules(Context& context, const OpenCourse& course, Freshness freshness,
                         const std::optional<PageBudget>& budget = {});

}  // namespace homeroom::courses
