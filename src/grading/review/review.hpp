// Has the agents judge a class that has been tested.
#pragma once
#include "agents/stored_chat.hpp"
#include "grading/intake/roster.hpp"
#include "grading/review/rubric.hpp"
#include "grading/run.hpp"

namespace homeroom::grading {

class Review {
 public:
  // Reads the brief, criteria and prompts, so that a mistake in them stops the run before it
  // starts.
  Review(const Spec& spec, const std::optional<std::filesystem::path>& brief,
         const llm::Model& model, agents::StoredChat& chat, const Progress& progress);

  // A submission whose review failed becomes not_graded, and keeps its test results.
  void judge(const Roster& roster, Run& run);

 private:
  void draw_criteria(Run& run);

  const Spec& spec_;
  const llm::Model& model_;
  agents::StoredChat& chat_;
  const Progress& progress_;
  std::vector<Rubric> rubrics_;
  Prompts prompts_;
  bool uses_drawn_criteria_;
  std::vector<std::string> warnings_;
};

}  // namespace homeroom::grading
