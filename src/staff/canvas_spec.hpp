// A spec's files, from an assignment's brief and rubric.
#pragma once
#include "grading/spec/spec.hpp"
#include "workspaces/content.hpp"

namespace homeroom::staff {

// With its title, as Markdown.
std::string brief_for_spec(const Context& context, const workspaces::Reading& reading);

enum class Judge { staff, agents };
// It runs no code. With no rubric, staff give one score for the whole, and agents draw criteria.
Files rubric_spec(const Context& context, const workspaces::Reading& reading, Judge judge);

}  // namespace homeroom::staff
