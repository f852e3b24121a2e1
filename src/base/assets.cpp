#include "base/assets.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace homeroom {

std::string_view asset(std::string_view name) {
  const auto assets = all_assets();
  const auto found = std::ranges::find(assets, name, &Asset::name);
  if (found == assets.end()) throw std::logic_error{"no asset named " + std::string{name}};
  return found->bytes;
}

std::vector<Asset> assets_under(std::string_view folder) {
  const std::string prefix = std::string{folder} + '/';
  std::vector<Asset> found;
  for (const Asset& each : all_assets()) {
    if (each.name.starts_with(prefix))
      found.push_back({each.name.substr(prefix.size()), each.bytes});
  }
  std::ranges::sort(found, {}, &Asset::name);
  return found;
}

}  // namespace homeroom
