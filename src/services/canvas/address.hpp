// Reads the Canvas addresses that people paste and that briefs link to.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "base/url.hpp"
#include "services/canvas/model.hpp"

namespace homeroom::canvas {

// The root of the site, from its address with or without "/api/v1" or the path of a page.
Url site_url(std::string_view typed, std::string_view setting);

struct PageAddress {
  std::string origin;
  Id course_id;
  std::optional<Id> assignment_id;
};
// The address of a course or of one of its assignments.
PageAddress parse_page_address(std::string_view typed);

struct FileAddress {
  std::optional<Id> course_id;
  Id file_id;
};
std::optional<FileAddress> parse_file_address(const Url& url);

}  // namespace homeroom::canvas
