// Recognises text that speaks to the grader, by the patterns in assets/review/addressed.txt.
#pragma once
#include <string_view>

namespace homeroom::grading {

bool is_addressed_to_grader(std::string_view prose);
// Far fewer patterns apply, since assign_grade and note_to_teacher are honest names.
bool is_name_addressed_to_grader(std::string_view identifier);

}  // namespace homeroom::grading
