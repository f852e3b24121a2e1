#include "agents/command_stream.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace homeroom::agents {
namespace {

[[noreturn]] void reject_json(const std::string& fault) {
  throw Rejection{
      Fault::invalid_json,
      {"This is not a JSON object: " + fault,
       R"(Check its straight quotes, commas and brackets. Inside text, write a new line as \n.)"}};
}

[[noreturn]] void reject_size(const std::string& excess) {
  throw Rejection{Fault::too_large, {"A JSON object is " + excess, "Send a smaller one."}};
}

}  // namespace

std::optional<json::value> CommandStream::next(std::string_view& text) {
  if (!is_inside_value()) {
    // White space, and the bytes of a byte order mark.
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n\xEF\xBB\xBF")));
    if (text.empty()) return std::nullopt;
    if (text.front() != '{' && text.front() != '[') reject_json("it does not start with {");
  }
  json::error_code failure;
  const std::size_t taken = parser_.write_some(text.substr(0, limits_.bytes - size_), failure);
  text.remove_prefix(taken);
  size_ += taken;
  if (failure == json::error::too_deep)
    reject_size(fmt::format("nested more than {} deep", limits_.depth));
  if (failure) reject_json(failure.message());
  if (!parser_.done()) {
    if (size_ >= limits_.bytes) reject_size(fmt::format("over {} bytes", limits_.bytes));
    return std::nullopt;
  }
  json::value value = parser_.release();
  parser_.reset();
  size_ = 0;
  return value;
}

std::vector<json::value> read_json_objects(const fs::path& file) {
  const std::string text = read_text_file(file, limits::reply_bytes);
  std::string_view rest = text;
  CommandStream stream{{.bytes = limits::reply_bytes}};
  std::vector<json::value> objects;
  try {
    while (auto value = stream.next(rest)) {
      if (!value->is_object()) reject_json("it is a list");
      objects.push_back(std::move(*value));
    }
    if (stream.is_inside_value() || objects.empty()) reject_json("the file ends too soon");
  } catch (const Rejection& rejection) {
    const auto line = 1 + std::count(std::string_view{text}.begin(), rest.begin(), '\n');
    throw Error{Code::invalid_input,
                {compose("{}, line {}: {}", file, line, rejection.cause()), rejection.remedy()}};
  }
  return objects;
}

}  // namespace homeroom::agents
