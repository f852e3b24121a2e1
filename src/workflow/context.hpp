// What any operation may need. Each part is opened on first use.
#pragma once
#include <memory>
#include <mutex>

#include "base/http.hpp"
#include "base/progress.hpp"
#include "base/settings.hpp"
#include "services/llm/model.hpp"

namespace homeroom::search {
class Searcher;
}
namespace homeroom::store {
class Database;
}

namespace homeroom::workflow {

class Context {
 public:
  Context(Settings settings, Progress progress);
  ~Context();

  const Settings& settings() const { return settings_; }
  const Progress& progress() const { return progress_; }
  http::Client& http() { return http_; }
  store::Database& database();
  const llm::Model& model();
  search::Searcher& searcher() { return *searcher_; }

 private:
  Settings settings_;
  Progress progress_;
  http::Client http_;
  std::unique_ptr<search::Searcher> searcher_;
  std::mutex opening_;
  std::unique_ptr<store::Database> database_;
  std::mutex choosing_;
  std::optional<llm::Model> model_;
};

}  // namespace homeroom::workflow
