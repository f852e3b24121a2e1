// Work that was handed in as a link to GitHub.
#pragma once
#include <optional>
#include <string>

#include "core/context.hpp"
#include "grading/intake/submission.hpp"
#include "services/canvas/submissions.hpp"

namespace homeroom::staff {

grading::Submission download_repository(Context& context, const canvas::Attempt& attempt,
                                        std::optional<Instant> due_at);
// As "owner/name" in lower case. Empty if the attempt links to none.
std::optional<std::string> repository_named_by(Context& context, const canvas::Attempt& attempt);
// Holds the work, and keeps it from the student, until staff accept that the repository is theirs.
grading::Flag flag_of_foreign(const std::string& repository, std::string_view why);

}  // namespace homeroom::staff
