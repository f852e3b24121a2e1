#include "base/cipher.hpp"

#include <sodium.h>

#include "base/crypto.hpp"
#include "base/text.hpp"

namespace homeroom {
namespace {

constexpr std::size_t key_size = crypto_aead_xchacha20poly1305_ietf_KEYBYTES;
constexpr std::size_t nonce_size = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES;
constexpr std::size_t tag_size = crypto_aead_xchacha20poly1305_ietf_ABYTES;

unsigned char* writable(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

}  // namespace

std::string Cipher::new_key() {
  return replace_all(replace_all(to_base64(random_bytes(key_size)), "+", "-"), "/", "_");
}

std::optional<Cipher> Cipher::with_key(std::string_view key) {
  const auto bytes = from_base64(replace_all(replace_all(key, "-", "+"), "_", "/"));
  if (!bytes || bytes->size() != key_size) return std::nullopt;
  // Derived, since the same key may still serve Fernet elsewhere.
  std::string derived(key_size, '\0');
  crypto_kdf_derive_from_key(writable(derived), key_size, 1, "homeroom", unsigned_bytes(*bytes));
  return Cipher{std::move(derived)};
}

std::string Cipher::seal(std::string_view text, std::string_view label) const {
  std::string sealed = random_bytes(nonce_size);
  sealed.resize(nonce_size + text.size() + tag_size);
  crypto_aead_xchacha20poly1305_ietf_encrypt(
      writable(sealed) + nonce_size, nullptr, unsigned_bytes(text), text.size(),
      unsigned_bytes(label), label.size(), nullptr, unsigned_bytes(sealed), unsigned_bytes(key_));
  return to_base64(sealed);
}

std::optional<std::string> Cipher::open(std::string_view sealed, std::string_view label) const {
  const std::string bytes = from_base64(sealed).value_or("");
  if (bytes.size() < nonce_size + tag_size) return std::nullopt;
  std::string text(bytes.size() - nonce_size - tag_size, '\0');
  const int status = crypto_aead_xchacha20poly1305_ietf_decrypt(
      writable(text), nullptr, nullptr, unsigned_bytes(bytes) + nonce_size,
      bytes.size() - nonce_size, unsigned_bytes(label), label.size(), unsigned_bytes(bytes),
      unsigned_bytes(key_));
  return status == 0 ? std::optional{std::move(text)} : std::nullopt;
}

}  // namespace homeroom
