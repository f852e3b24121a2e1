// Finds the embedding model's files, and downloads them the first time.
#pragma once
#include <filesystem>
#include <optional>

#include "base/http.hpp"
#include "base/settings.hpp"

namespace homeroom::search {

struct ModelFiles {
  std::string name;
  std::filesystem::path folder;
  bool is_downloadable;

  std::filesystem::path network() const;
  bool are_present() const;
  // Differs for any other model, so that vectors are never mixed.
  std::string identity() const;
};

// By HOMEROOM_EMBEDDING_MODEL. Empty for "none".
std::optional<ModelFiles> chosen_model(const Settings& settings);
void download(const ModelFiles& model, const Settings& settings, http::Client& http,
              const Progress& progress);

}  // namespace homeroom::search
