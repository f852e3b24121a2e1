#include "sandbox/wire.hpp"

#include "base/text.hpp"

namespace homeroom::sandbox {
namespace {

std::optional<std::size_t> take_number(std::string_view& bytes) {
  const auto end = bytes.substr(0, 20).find('\n');
  if (end == std::string_view::npos) return std::nullopt;
  const auto number = parse_number<std::size_t>(bytes.substr(0, end));
  bytes.remove_prefix(end + 1);
  return number;
}

}  // namespace

void append_message(std::string& out, const std::vector<std::string_view>& fields) {
  out.append(std::to_string(fields.size())).append("\n");
  for (const auto field : fields)
    out.append(std::to_string(field.size())).append("\n").append(field);
}

std::optional<Frame> take_message(std::string_view& bytes) {
  std::string_view rest = bytes;
  const auto count = take_number(rest);
  if (!count) return std::nullopt;
  std::vector<std::string_view> fields;
  while (fields.size() < *count) {
    const auto size = take_number(rest);
    if (!size || *size > rest.size()) return std::nullopt;
    fields.push_back(rest.substr(0, *size));
    rest.remove_prefix(*size);
  }
  bytes = rest;
  return Frame(fields.begin(), fields.end());
}

}  // namespace homeroom::sandbox
