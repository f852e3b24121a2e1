// Which chat model to use, and within what limits.
#pragma once
#include <optional>
#include <string>

#include "base/http.hpp"
#include "base/settings.hpp"

namespace homeroom::llm {

struct Model {
  http::Endpoint endpoint;
  std::string key_setting;
  std::string chat_url;
  std::string name;
  std::size_t context_tokens;
  std::size_t output_tokens;
  std::string limit_field;
  std::optional<double> temperature;
  std::optional<std::string> reasoning_effort;
  Seconds most_silence;

  std::size_t input_tokens() const { return context_tokens - output_tokens; }
  // Differs whenever the same prompt would go to another model, or be sampled differently.
  std::string identity() const;
};

enum class Provider { openai_compatible, azure };

// Asks the server for its models when HOMEROOM_MODEL is unset and there is no default.
Model choose_model(Provider provider, http::Endpoint endpoint, const Settings& settings,
                   http::Client& client);

}  // namespace homeroom::llm
