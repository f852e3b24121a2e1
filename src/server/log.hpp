// Writes lines to standard error from a thread of its own, so that a slow reader holds up nobody.
#pragma once
#include <memory>
#include <string_view>

namespace homeroom::server {

class Log {
 public:
  Log();

  // Thread-safe. The time goes in front. Lines are dropped while a megabyte is waiting.
  void write(std::string_view line);
  // Waits a second at most.
  void flush();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace homeroom::server
