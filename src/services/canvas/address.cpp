#include "services/canvas/address.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::canvas {
namespace {

// Digits, or "shard~id".
std::optional<Id> parse_id(std::string_view text) {
  constexpr Id ids_per_shard = 10'000'000'000'000;
  static const Pattern sharded{R"(^(\d{1,5})~(\d{1,13})$)"};
  if (const auto match = sharded.find(text)) {
    return (*parse_number<Id>((*match)[1]) * ids_per_shard) + *parse_number<Id>((*match)[2]);
  }
  return parse_number<Id>(text);
}

}  // namespace

Url site_url(std::string_view typed, std::string_view setting) {
  static const Pattern inner_page{R"((?i)/(api|courses|login|profile|calendar)(/.*)?$)"};
  const Url url = service_url(typed, setting);
  return service_url(url.origin + inner_page.replace(url.path, [](const auto&) { return ""; }),
                     setting);
}

PageAddress parse_page_address(std::string_view typed) {
  static const Pattern page{R"(/courses/([\d~]+)(?:/assignments(?:/([\d~]+)(?:/.*)?)?)?$)"};
  if (typed.contains("/courses/")) {
    const Url url = service_url(typed, "The assignment's URL");
    const std::string path = percent_decode(url.path);
    if (const auto match = page.find(path)) {
      const auto course_id = parse_id((*match)[1]);
      const auto assignment_id = parse_id((*match)[2]);
      if (course_id && (assignment_id || (*match)[2].empty())) {
        return {url.origin, *course_id, assignment_id};
      }
    }
  }
  throw Error{Code::usage,
              {"The argument is not the URL of a Canvas assignment",
               "Paste one like https://school.instructure.com/courses/12/assignments/345, or use "
               "{--course-id}, {--course-export} or {--brief}."}};
}

std::optional<FileAddress> parse_file_address(const Url& url) {
  static const Pattern file{R"(^(?:/api/v1)?(?:/courses/([\d~]+)|/(?:users|groups)/[\d~]+)?/files)"
                            R"((?:/([\d~]+)(?:/[^?]*)?\?|[^?]*\?(?:.*&)?preview=([\d~]+)))"};
  const std::string address = percent_decode(url.path) + '?' + url.query;
  const auto match = file.find(address);
  if (!match) return std::nullopt;
  const auto file_id = parse_id((*match)[2].empty() ? (*match)[3] : (*match)[2]);
  if (!file_id) return std::nullopt;
  return FileAddress{parse_id((*match)[1]), *file_id};
}

}  // namespace homeroom::canvas
