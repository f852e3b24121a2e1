#include "base/event_stream.hpp"

#include "base/text.hpp"

namespace homeroom::http {

bool is_event_stream(const Response& response) {
  return response.ok() &&
         ascii_lower(response.header("content-type").value_or("")).contains("text/event-stream");
}

void EventStream::read(std::string_view so_far, const OnData& on_data) {
  for (auto end = so_far.find('\n', searched_); end != std::string_view::npos;
       end = so_far.find('\n', read_)) {
    read_line(so_far.substr(read_, end - read_), on_data);
    read_ = end + 1;
  }
  searched_ = so_far.size();
}

void EventStream::read_to_end(std::string_view whole, const OnData& on_data) {
  read(whole, on_data);
  read_line(whole.substr(std::exchange(read_, whole.size())), on_data);
  read_line("", on_data);
}

void EventStream::read_line(std::string_view line, const OnData& on_data) {
  if (line.starts_with("data:")) data_.append(line.substr(5)).append("\n");
  if (trim(line).empty() && !trim(data_).empty()) on_data(std::exchange(data_, {}));
}

}  // namespace homeroom::http
