// One submission's tests and criteria, as rows of a view.
#pragma once
#include "core/view.hpp"
#include "gradebook/report/statistics.hpp"
#include "gradebook/result.hpp"

namespace homeroom::operations {

// In a line: what is wrong with it, or why it needs a person.
Message remark_on(const gradebook::SubmissionResult& result);
// The last few of a long text.
void add_lines(const char* label, std::string_view text, View& view);
void add_test_rows(const gradebook::SubmissionResult& result, View& view);
void add_criterion_rows(const std::vector<gradebook::CriterionResult>& criteria, View& view);

// Lines to follow others, or nothing if there are no zeros to accept.
std::string zeros_text(const std::vector<gradebook::Zeros>& zeros, const std::string& run_id);

}  // namespace homeroom::operations
