#include <arpa/inet.h>
#include <gmock/gmock.h>

#include "base/public_address.hpp"
#include "search/embedding/wordpiece.hpp"

namespace homeroom {
namespace {

using search::WordPiece;
using testing::ElementsAre;

constexpr char vocabulary[] = "[UNK]\n[CLS]\n[SEP]\nun\n##able\ncafe\n!\n中\nCafé\n";

TEST(WordPiece, SplitsAsBertDoes) {
  const WordPiece folded{vocabulary, WordPiece::Case::folded};
  EXPECT_THAT(folded.encode("UNable\tCafé!中中", 99), ElementsAre(1, 3, 4, 5, 6, 7, 7, 2));
  EXPECT_THAT(folded.encode("unablex un\u200Bable", 99), ElementsAre(1, 0, 3, 4, 2));
  EXPECT_THAT(folded.encode("un un un un", 4), ElementsAre(1, 3, 3, 2));
  EXPECT_THAT((WordPiece{vocabulary, WordPiece::Case::kept}.encode("Café UN", 9)),
              ElementsAre(1, 8, 0, 2));
}

bool is_public(const std::string& text) {
  sockaddr_in four{.sin_family = AF_INET};
  if (inet_pton(AF_INET, text.c_str(), &four.sin_addr) == 1)
    return is_public_address(reinterpret_cast<sockaddr&>(four));
  sockaddr_in6 six{.sin6_family = AF_INET6};
  EXPECT_EQ(inet_pton(AF_INET6, text.c_str(), &six.sin6_addr), 1);
  return is_public_address(reinterpret_cast<sockaddr&>(six));
}

TEST(PublicAddress, IsNoneOfThisComputersOrItsNetworks) {
  for (const char* each : {"0.0.0.0", "10.1.2.3", "100.64.0.1", "127.9.9.9", "169.254.1.1",
                           "172.31.0.1", "192.168.0.1", "224.0.0.1", "::1", "fd00::1", "fe80::1",
                           "::ffff:10.0.0.1", "2002:a00:1::", "64:ff9b::a00:1"})
    EXPECT_FALSE(is_public(each)) << each;
  for (const char* each : {"11.0.0.1", "172.32.0.1", "192.169.0.1", "2600::1"})
    EXPECT_TRUE(is_public(each)) << each;
}

}  // namespace
}  // namespace homeroom
