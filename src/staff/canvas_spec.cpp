#include "staff/canvas_spec.hpp"

#include <fmt/core.h>

#include "brief/secrets.hpp"
#include "brief/to_markdown.hpp"
#include "core/credentials.hpp"
#include "grading/spec/criteria.hpp"

namespace homeroom::staff {

std::string brief_for_spec(const Context& context, const workspaces::Reading& reading) {
  brief::Blocks page{brief::heading(1, reading.selection.assignment.name)};
  brief::append(page, reading.brief);
  brief::remove_secrets(page, own_tokens(context.settings()));
  return brief::to_markdown(page);
}

Files rubric_spec(const Context& context, const workspaces::Reading& reading, Judge judge) {
  const canvas::Assignment& assignment = reading.selection.assignment;
  auto criteria = grading::criteria_of(assignment);
  if (criteria.empty() && judge == Judge::staff)
    criteria.push_back(
        {"Overall", assignment.points_possible > 0 ? *assignment.points_possible : 1});
  return {{"homeroom.toml",
           {fmt::format("title = {}\nbrief = \"brief.md\"\n{}",
                        grading::toml_string(assignment.name), grading::criteria_text(criteria))}},
          {"brief.md", {brief_for_spec(context, reading)}}};
}

}  // namespace homeroom::staff
