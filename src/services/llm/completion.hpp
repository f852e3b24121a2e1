// Reads a reply from Chat Completions as it arrives: server-sent events, or one JSON object.
#pragma once
#include <string>

#include "base/event_stream.hpp"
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
  void add_event(const std::string& data);
  void add(const json::value& chunk);

  http::EventStream events_;
  bool has_read_whole_ = false;
};

}  // namespace homeroom::llm
