// Files that the build embeds, named by their path under assets/ or src/.
#pragma once
#include <span>
#include <string_view>
#include <vector>

namespace homeroom {

struct Asset {
  std::string_view name;
  std::string_view bytes;
};

std::span<const Asset> all_assets();
std::string_view asset(std::string_view name);
// In order of name, with the folder taken off each.
std::vector<Asset> assets_under(std::string_view folder);

}  // namespace homeroom
