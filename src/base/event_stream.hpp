// Reads server-sent events from a body as it grows.
#pragma once
#include <functional>
#include <string>

#include "base/http.hpp"

namespace homeroom::http {

bool is_event_stream(const Response& response);

class EventStream {
 public:
  using OnData = std::function<void(const std::string& data)>;

  // Each gives the events that have not been given yet.
  void read(std::string_view so_far, const OnData& on_data);
  void read_to_end(std::string_view whole, const OnData& on_data);

 private:
  void read_line(std::string_view line, const OnData& on_data);

  std::size_t read_ = 0;
  std::size_t searched_ = 0;
  std::string data_;
};

}  // namespace homeroom::http
