// Reads a reply from Chat Completions as it arrives: server-sent events, or one JSON object.
#pragma once
#include <string>

#include "base/http.hpp"
#include "services/llm/chat.hpp"

namespace homeroom::llm {

class Completion {
 public:
  // Takes the events of a successful reply that have not been read yet.
  void read(const http::Response& so_far);
  void read_to_end(const http::Response& whole);

  std::string content;
  std::string refusal;
  std::string finish_reason;  // empty if the stream broke
  json::value error;          // sent after the status was
  Usage usage;

 private:
  void read_line(std::string_view line);
  void add(const json::value& chunk);

  std::size_t read_ = 0;
  std::size_t searched_ = 0;
  std::string event_;
};

}  // namespace homeroom::llm
