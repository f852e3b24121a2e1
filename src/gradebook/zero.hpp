// Why a submission earned nothing. A fault of the spec's or ours looks the same as wrong work, so
// no zero is final until a person accepts it.
#pragma once
#include "grading/result.hpp"

namespace homeroom::gradebook {

enum class ZeroCause {
  no_file,
  missing_library,
  unknown_command,
  build_failed,
  limit,
  crashed,
  no_answer,
  wrong_answers,
};
BOOST_DESCRIBE_ENUM(ZeroCause, no_file, missing_library, unknown_command, build_failed, limit,
                    crashed, no_answer, wrong_answers)

// Empty if the tests gave it anything, or could not be run. `most` is what they are out of.
std::optional<ZeroCause> zero_cause_of(const grading::TestReport& report, double most);

// As the end of a sentence: "the build failed".
std::string_view text_of(ZeroCause cause);

// Whether the flag says no more than the cause does, and so is accepted with it.
bool is_explained_by(const grading::Flag& flag, ZeroCause cause);

}  // namespace homeroom::gradebook
