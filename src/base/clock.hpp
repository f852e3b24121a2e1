// Instants, and how programs and people read them.
#pragma once
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace homeroom {

using Instant = std::chrono::sys_seconds;

Instant now();
Instant instant_at(std::int64_t milliseconds_since_1970);
// ISO 8601 with a time of day. One with no zone is UTC, as in course exports.
std::optional<Instant> parse_instant(std::string_view text);
// As a person types it: the seconds are optional, and one with no zone is this machine's.
std::optional<Instant> parse_typed_time(std::string_view text);
std::string rfc3339(Instant instant);
// "Fri 15 Jan 2027, 23:59 EST". An empty or unknown IANA zone means this machine's.
std::string local_time(Instant instant, std::string_view zone);
// "in 2 days", "3 hours ago".
std::string relative_time(Instant instant, Instant from);

}  // namespace homeroom
