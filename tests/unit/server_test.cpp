#include <gtest/gtest.h>

#include <random>

#include "base/cipher.hpp"
#include "base/json.hpp"
#include "server/multipart.hpp"

namespace homeroom::server {
namespace {

std::string random_text(std::mt19937& random, std::string_view alphabet, std::size_t most) {
  std::string text(random() % most, ' ');
  for (char& each : text) each = alphabet[random() % alphabet.size()];
  return text;
}

TEST(Multipart, GivesBackAnyBytesAndRefusesAnyBodyThatIsCutShort) {
  constexpr char type[] = "multipart/form-data; boundary=\"bbbbbbbb\"";
  std::mt19937 random{1};
  for (int round = 0; round < 300; ++round) {
    const std::string bytes = random_text(random, std::string_view{"\r\n-b\0\xff", 6}, 60);
    const std::string body =
        "--bbbbbbbb\r\nContent-Disposition: form-data; filename=\"a; name=b.txt\"; "
        "name=file\r\n\r\n" +
        bytes + "\r\n--bbbbbbbb--";
    const FormPart part = parse_multipart(type, body).value().at(0);
    EXPECT_EQ(part.name, "file");
    EXPECT_EQ(part.file_name, "a; name=b.txt");
    EXPECT_EQ(part.bytes, bytes);
    EXPECT_FALSE(parse_multipart(type, body.substr(0, random() % body.size())));
  }
}

TEST(Cipher, OpensOnlyWithItsOwnKeyAndLabel) {
  const std::string key = Cipher::new_key();
  const std::string sealed = Cipher::with_key(key)->seal("secret", "ada");
  EXPECT_EQ(Cipher::with_key(key)->open(sealed, "ada"), "secret");
  EXPECT_FALSE(Cipher::with_key(key)->open(sealed, "bob"));
  EXPECT_FALSE(Cipher::with_key(Cipher::new_key())->open(sealed, "ada"));
  EXPECT_FALSE(Cipher::with_key(key.substr(4)));
}

TEST(Json, IsReadBackAsItWasWritten) {
  std::mt19937 random{2};
  for (int round = 0; round < 300; ++round) {
    const std::string text = random_text(random, "a \"\\\n\x01/\x7f", 20);
    const json::value value =
        json::object{{text, json::array{text, 0.5, -3, nullptr, json::object{}}}};
    EXPECT_EQ(parse_json(compact_json(value)), value);
  }
  EXPECT_EQ(compact_json(json::value(0.25)), "0.25");
}

}  // namespace
}  // namespace homeroom::server
