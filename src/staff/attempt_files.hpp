// Downloads one attempt from Canvas: its files, its typed text, or the repository that it links.
#pragma once
#include "grading/intake/submission.hpp"
#include "staff/pull.hpp"

namespace homeroom::staff {

// What is typed into Canvas's text box is the program, if the spec tests one.
std::string name_for_text(const grading::Spec& spec);

grading::Submission download_attempt(Context& context, const courses::CanvasAssignment& canvas,
                                     const canvas::Attempt& attempt, std::optional<Instant> due_at,
                                     const std::string& text_name, bool is_tested);

}  // namespace homeroom::staff
