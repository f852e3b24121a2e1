// The blocks that surround a brief: its title, deadline, points and rubric.
#pragma once
#include <string>

#include "brief/document.hpp"
#include "services/canvas/model.hpp"

namespace homeroom::workspaces {

std::string due_text(const canvas::Assignment& assignment, std::string_view zone);
brief::Blocks title_and_facts(const canvas::Assignment& assignment, std::string_view zone);
// Each with its heading; empty when there is no rubric.
brief::Blocks rubric_table(const canvas::Assignment& assignment);
brief::Blocks rubric_checklist(const canvas::Assignment& assignment);

}  // namespace homeroom::workspaces
