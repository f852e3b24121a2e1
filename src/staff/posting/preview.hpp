// What staff are shown of a posting: a line for each student whom it reaches or passes over.
#pragma once
#include "staff/posting/posting_plan.hpp"

namespace homeroom::staff {

std::vector<canvas::Id> unreleased(const PostingState& state, const std::vector<Job>& jobs);

Posted preview(const PostingState& state, const std::vector<Job>& jobs);

// Turns the preview of those jobs into what has been read back from Canvas.
void fill_in_receipt(Posted& report, const PostingState& state, const std::vector<Job>& jobs);

}  // namespace homeroom::staff
