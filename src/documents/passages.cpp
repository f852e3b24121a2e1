#include "documents/passages.hpp"

#include "base/text.hpp"

namespace homeroom::documents {
namespace {

// Where to end a passage that may take all of `room` and should take about `wanted` bytes.
std::size_t best_cut(std::string_view room, std::size_t wanted) {
  std::size_t best = room.size();
  std::size_t least_cost = SIZE_MAX;
  for (std::size_t end = wanted / 2; end < room.size(); ++end) {
    const bool is_space = room[end] == ' ' || room[end] == '\n';
    const bool follows_full_stop = room.substr(0, end).ends_with("。");
    if (end == 0 || (!is_space && !follows_full_stop)) continue;
    const bool ends_sentence = follows_full_stop || std::string_view{".!?"}.contains(room[end - 1]);
    const std::size_t awkwardness = room.substr(end).starts_with("\n\n") ? 0
                                    : ends_sentence || room[end] == '\n' ? wanted / 6
                                                                         : wanted;
    const std::size_t cost = awkwardness + (end > wanted ? end - wanted : wanted - end);
    if (cost < least_cost) std::tie(best, least_cost) = std::pair{end, cost};
  }
  return best;
}

}  // namespace

std::vector<Passage> passages_of(const Document& document, std::size_t most_characters) {
  std::vector<Passage> passages;
  std::string headings;  // that only lead to the next one
  for (const Section& section : document.sections) {
    if (section.paragraphs.empty() && &section != &document.sections.back() &&
        (&section + 1)->page == section.page) {
      headings += section.title + "\n\n";
      continue;
    }
    const std::string text =
        std::exchange(headings, {}) +
        (section.paragraphs.empty() ? section.title : join(section.paragraphs, "\n\n"));
    for (std::string_view rest = trim(text); !rest.empty();) {
      const std::string_view room = prefix_of_utf16_units(rest, most_characters);
      const std::size_t pieces = 1 + (rest.size() / (room.size() * 9 / 10 + 1));
      const std::size_t end =
          room.size() == rest.size() ? room.size() : best_cut(room, rest.size() / pieces);
      passages.push_back({section.title, section.page, std::string{trim(rest.substr(0, end))}});
      rest = trim(rest.substr(end));
    }
  }
  return passages;
}

}  // namespace homeroom::documents
