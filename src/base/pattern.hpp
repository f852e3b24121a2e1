// Regular expressions (RE2), which run in time linear in the text whatever it holds.
#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace homeroom {

class Pattern {
 public:
  // The whole match, then each group, as views into the text.
  using Match = std::vector<std::string_view>;

  explicit Pattern(std::string_view expression);

  static std::optional<Pattern> if_valid(std::string_view expression);

  bool matches(std::string_view whole_text) const;
  bool found_in(std::string_view text) const;
  std::optional<Match> find(std::string_view text, std::size_t from = 0) const;
  std::vector<Match> find_all(std::string_view text, std::size_t most = -1) const;
  // Whole matches only, which is much faster than finding their groups.
  std::vector<std::string_view> occurrences(std::string_view text, std::size_t most) const;
  std::string replace(std::string_view text,
                      const std::function<std::string(const Match&)>& replacement) const;

 private:
  std::optional<Match> find(std::string_view text, std::size_t from, int groups) const;
  std::vector<Match> find_all(std::string_view text, std::size_t most, int groups) const;

  std::shared_ptr<const re2::RE2> compiled_;
};

// Where `part`, a view into `text`, starts and ends.
inline std::size_t start_in(std::string_view text, std::string_view part) {
  return part.begin() - text.begin();
}
inline std::size_t end_in(std::string_view text, std::string_view part) {
  return part.end() - text.begin();
}

}  // namespace homeroom
