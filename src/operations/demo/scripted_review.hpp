// Stands where a model would in the demo's review. The engine still checks each quote and score.
#pragma once
#include "services/llm/client.hpp"

namespace homeroom::operations {

class ScriptedReview final : public llm::ModelChat {
 public:
  // A list of {"work", "reviewer", "grader"}: a line that one submission has, and both replies.
  explicit ScriptedReview(std::string_view script);

  std::string complete(const llm::Prompt& prompt) override;
  llm::Usage usage() const override { return {}; }
  const llm::Model& model() const override { return model_; }

 private:
  json::array script_;
  llm::Model model_;
};

}  // namespace homeroom::operations
