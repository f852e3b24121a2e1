#include "staff/run/distributed/messages.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/url.hpp"
#include "base/version.hpp"
#include "store/queries.hpp"

namespace homeroom::staff {

std::vector<PackedFile> packed(const Files& files) {
  std::vector<PackedFile> all;
  all.reserve(files.size());
  for (const auto& [path, file] : files)
    all.push_back({percent_encode(path, "/"), to_base64(file.bytes), file.executable});
  return all;
}

Files unpacked(const std::vector<PackedFile>& files) {
  Files all;
  for (const auto& [path, base64, executable] : files)
    all[percent_decode(path)] = {from_base64(base64).value(), executable};
  return all;
}

std::string conditions_of(const Spec& spec, const Toolchain& toolchain) {
  return sha256_hex(fmt::format("{} {} {}", spec.digest, toolchain.fingerprint, version()));
}

std::string seat_prefix(const std::string& spread_id) { return "help " + spread_id + ' '; }

std::string_view distributed_sql(std::string_view name) {
  return store::query("staff/run/distributed/distributed.sql", name);
}

}  // namespace homeroom::staff
