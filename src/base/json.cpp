#include "base/json.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>

namespace homeroom {
namespace {

void write_text(std::string& out, std::string_view text) {
  const auto is_plain = [](unsigned char byte) {
    return byte >= ' ' && byte != '"' && byte != '\\';
  };
  if (std::ranges::all_of(text, is_plain)) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += json::serialize(json::string_view{text});
  }
}

// Ours, because Boost writes 0.5 as 5E-1.
void write_compact(std::string& out, const json::value& value) {
  const char* separator = "";
  if (const auto* object = value.if_object()) {
    out += '{';
    for (const auto& member : *object) {
      write_text(out += std::exchange(separator, ","), member.key());
      write_compact(out += ':', member.value());
    }
    out += '}';
  } else if (const auto* array = value.if_array()) {
    out += '[';
    for (const auto& item : *array) write_compact(out += std::exchange(separator, ","), item);
    out += ']';
  } else if (const auto* text = value.if_string()) {
    write_text(out, *text);
  } else if (const auto* number = value.if_double()) {
    out += std::isfinite(*number) ? fmt::to_string(*number) : "null";
  } else {
    out += json::serialize(value);
  }
}

void write_pretty(std::string& out, const json::value& value, std::size_t depth,
                  const TextSink& sink) {
  constexpr std::size_t piece_bytes = 65536;
  if (out.size() > piece_bytes) sink(std::exchange(out, {}));
  const auto write_members = [&](char open, char close, const auto& members, auto write_member) {
    out += open;
    const char* separator = "\n";
    for (const auto& member : members) {
      out.append(std::exchange(separator, ",\n")).append(2 * (depth + 1), ' ');
      write_member(member);
    }
    if (!members.empty()) out.append("\n").append(2 * depth, ' ');
    out += close;
  };
  if (const auto* object = value.if_object()) {
    write_members('{', '}', *object, [&](const json::key_value_pair& member) {
      out += json::serialize(member.key()) + ": ";
      write_pretty(out, member.value(), depth + 1, sink);
    });
  } else if (const auto* array = value.if_array()) {
    write_members('[', ']', *array,
                  [&](const json::value& item) { write_pretty(out, item, depth + 1, sink); });
  } else {
    write_compact(out, value);
  }
}

}  // namespace

std::optional<json::value> parse_json(std::string_view text, std::size_t most_depth) {
  json::error_code failure;
  json::value value = json::parse(text, failure, {}, {.max_depth = most_depth});
  if (failure) return std::nullopt;
  return value;
}

std::string compact_json(const json::value& value) {
  std::string text;
  write_compact(text, value);
  return text;
}

void write_pretty_json(const json::value& value, const TextSink& sink) {
  std::string out;
  write_pretty(out, value, 0, sink);
  sink(out + '\n');
}

std::string pretty_json(const json::value& value) {
  std::string text;
  write_pretty_json(value, [&](std::string_view piece) { text += piece; });
  return text;
}

const json::value& value_at(const json::value& root, std::string_view pointer) {
  static const json::value null;
  json::error_code ignored;
  const json::value* found = root.find_pointer(pointer, ignored);
  return found != nullptr ? *found : null;
}

std::string string_at(const json::value& root, std::string_view pointer) {
  const auto* text = value_at(root, pointer).if_string();
  return text != nullptr ? std::string{*text} : "";
}

std::optional<double> number_at(const json::value& root, std::string_view pointer) {
  const json::value& value = value_at(root, pointer);
  const auto number = value.is_number()
                          ? value.to_number<double>()
                          : parse_number<double>(trim(string_at(value, ""), "+ \t\r\n"));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

const json::array& array_at(const json::value& root, std::string_view pointer) {
  static const json::array empty;
  const auto* array = value_at(root, pointer).if_array();
  return array != nullptr ? *array : empty;
}

}  // namespace homeroom
