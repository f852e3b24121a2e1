#include "workflow/context.hpp"

#include "search/searcher.hpp"
#include "store/store.hpp"
#include "workflow/credentials.hpp"

namespace homeroom::workflow {

Context::Context(Settings settings, Progress progress)
    : settings_{std::move(settings)},
      progress_{std::move(progress)},
      http_{progress_},
      searcher_{std::make_unique<search::Searcher>(settings_, http_)} {}

Context::~Context() = default;

store::Database& Context::database() {
  const std::lock_guard lock{opening_};
  if (!database_) database_ = store::open(settings_);
  return *database_;
}

const llm::Model& Context::model() {
  const std::lock_guard lock{choosing_};
  if (!model_) {
    auto [provider, endpoint] = model_server(settings_);
    model_ = llm::choose_model(provider, std::move(endpoint), settings_, http_);
  }
  return *model_;
}

}  // namespace homeroom::workflow
