// Reads a multipart/form-data body.
#pragma once
#include <optional>
#include <string>
#include <vector>

namespace homeroom::server {

struct FormPart {
  std::string name;
  std::optional<std::string> file_name;
  std::string_view bytes;
};

bool is_multipart(std::string_view content_type);
// Empty if it is malformed or cut short, or has too many parts.
std::optional<std::vector<FormPart>> parse_multipart(std::string_view content_type,
                                                     std::string_view body);

}  // namespace homeroom::server
