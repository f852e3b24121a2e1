// Has the agents judge a class that has been tested.
#pragma once
#include "agents/stored_chat.hpp"
#include "grading/intake/roster.hpp"
#include "grading/result.hpp"
#include "grading/review/rubric.hpp"

namespace homeroom::grading {

struct RunReview {
  std::string model;
  std::string address;
  std::optional<std::filesystem::path> criteria_file;  // if they were drawn from the brief
  Messages prompts;                                    // the staff's own
  llm::Usage usage;
};
BOOST_DESCRIBE_STRUCT(RunReview, (), (model, address, criteria_file, prompts, usage))

class Review {
 public:
  // Reads the brief, criteria and prompts, so that a mistake in them stops the run before it
  // starts.
  Review(const Spec& spec, const std::optional<std::filesystem::path>& brief,
         const llm::Model& model, agents::StoredChat& chat, const Progress& progress);

  // A submission whose review failed becomes not_graded, and keeps its test results.
  RunReview judge(const Roster& roster, std::vector<SubmissionResult>& results);
  const Messages& warnings() const { return warnings_; }

 private:
  void draw_criteria();

  const Spec& spec_;
  const llm::Model& model_;
  agents::StoredChat& chat_;
  const Progress& progress_;
  std::vector<Rubric> rubrics_;
  Prompts prompts_;
  bool uses_drawn_criteria_;
  Messages warnings_;
};

}  // namespace homeroom::grading
