// Has the staff's review agents advise a student on work that is not handed in yet.
#pragma once
#include "core/context.hpp"
#include "gradebook/result.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::student {

struct Unfinished {
  std::filesystem::path brief;               // may not exist
  std::vector<grading::Criterion> criteria;  // with none, they are drawn from the brief
  Files files;
  std::vector<grading::TestResult> tests;
};

gradebook::SubmissionResult model_advice(Context& context, Unfinished work);

}  // namespace homeroom::student
