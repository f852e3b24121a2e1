// JSON values, and lenient reading of what other services send.
#pragma once
#include <boost/json/value.hpp>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace homeroom {

namespace json = boost::json;

std::optional<json::value> parse_json(std::string_view text, std::size_t most_depth = 64);
std::string compact_json(const json::value& value);
std::string pretty_json(const json::value& value);
// The same in pieces, so that a large result is not held twice.
using TextSink = std::function<void(std::string_view)>;
void write_pretty_json(const json::value& value, const TextSink& sink);

// These take a JSON pointer, and give null or nothing where the value is absent or of another type.
const json::value& value_at(const json::value& root, std::string_view pointer);
std::string string_at(const json::value& root, std::string_view pointer);
// A finite number, or text that is one.
std::optional<double> number_at(const json::value& root, std::string_view pointer);
const json::array& array_at(const json::value& root, std::string_view pointer);

}  // namespace homeroom
