// Encrypts what is kept at rest, with libsodium's XChaCha20-Poly1305.
#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace homeroom {

class Cipher {
 public:
  // A key is 32 bytes in URL-safe base64, as Fernet's are.
  static std::string new_key();
  static std::optional<Cipher> with_key(std::string_view key);

  // It opens only for the same `label`, so a sealed text cannot be moved to another's row.
  std::string seal(std::string_view text, std::string_view label) const;
  std::optional<std::string> open(std::string_view sealed, std::string_view label) const;

 private:
  explicit Cipher(std::string key) : key_{std::move(key)} {}

  std::string key_;
};

}  // namespace homeroom
