// Finds JSON commands in text that arrives in pieces of any size, as websocat sends a file by
// lines.
#pragma once
#include <boost/json/stream_parser.hpp>
#include <filesystem>
#include <optional>

#include "agents/flow.hpp"
#include "base/limits.hpp"

namespace homeroom::agents {

class CommandStream {
 public:
  struct Limits {
    std::size_t bytes = limits::megabyte;
    std::size_t depth = 32;
  };
  explicit CommandStream(Limits limits)
      : limits_{limits}, parser_{{}, {.max_depth = limits.depth}} {}

  // Takes from the front of `text` until a value closes or the text runs out. After a Rejection
  // the stream is of no use, since an inner object could pass for a command.
  std::optional<json::value> next(std::string_view& text);
  bool is_inside_value() const { return size_ > 0; }

 private:
  Limits limits_;
  json::stream_parser parser_;
  std::size_t size_ = 0;
};

// One or more, with nothing but white space between them. An error names the line.
std::vector<json::value> read_json_objects(const std::filesystem::path& file);

}  // namespace homeroom::agents
