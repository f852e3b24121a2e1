#include "workflow/context.hpp"

#include "store/store.hpp"

namespace homeroom::workflow {

Context::Context(Settings settings, Progress progress)
    : settings_{std::move(settings)}, progress_{std::move(progress)}, http_{progress_} {}

Context::~Context() = default;

store::Database& Context::database() {
  const std::lock_guard lock{opening_};
  if (!database_) database_ = store::open(settings_);
  return *database_;
}

}  // namespace homeroom::workflow
