#include "base/clock.hpp"

#include <date/tz.h>
#include <fmt/chrono.h>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom {

using namespace std::chrono_literals;

Instant instant_at(std::int64_t milliseconds_since_1970) {
  return Instant{std::chrono::seconds{milliseconds_since_1970 / 1000}};
}

Instant now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

std::optional<Instant> parse_instant(std::string_view text) {
  // Not date::from_stream, which overflows on an offset that has no digits.
  static const Pattern form{
      R"(^(\d{4})-(\d\d?)-(\d\d?)T([01]?\d|2[0-3]):([0-5]?\d):([0-5]?\d)(?:\.\d*)?(?:Z|([+-])(\d\d?)(?::?(\d\d))?)?$)"};
  const auto match = form.find(text);
  if (!match) return std::nullopt;
  const auto field = [&](std::size_t group) {
    return parse_number<int>((*match)[group]).value_or(0);
  };
  const auto day = std::chrono::year{field(1)} / field(2) / field(3);
  if (!day.ok()) return std::nullopt;
  const auto offset = (field(8) * 1h + field(9) * 1min) * ((*match)[7] == "-" ? -1 : 1);
  return std::chrono::sys_days{day} + field(4) * 1h + field(5) * 1min + field(6) * 1s - offset;
}

std::optional<Instant> parse_typed_time(std::string_view text) {
  static const Pattern form{
      R"((?i)^ *(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:\.\d+)? *(Z|[+-]\d\d:?\d\d)? *$)"};
  const auto match = form.find(text);
  if (!match) return std::nullopt;
  const std::string_view zone = (*match)[4];
  const auto time = parse_instant(fmt::format("{}T{}{}{}", (*match)[1], (*match)[2],
                                              (*match)[3].empty() ? ":00" : (*match)[3],
                                              zone == "z" ? "Z" : zone));
  if (!time || !zone.empty()) return time;
  const std::time_t as_if_utc = time->time_since_epoch().count();
  std::tm fields{};
  gmtime_r(&as_if_utc, &fields);
  fields.tm_isdst = -1;
  return Instant{std::chrono::seconds{std::mktime(&fields)}};
}

std::string rfc3339(Instant instant) { return date::format("%FT%TZ", instant); }

std::string local_time(Instant instant, std::string_view zone) {
  static constexpr char format[] = "%a %d %b %Y, %H:%M %Z";
  const auto in_machine_zone = [&] {
    return fmt::format(fmt::runtime(std::string{"{:"} + format + '}'),
                       fmt::localtime(instant.time_since_epoch().count()));
  };
  if (zone.empty()) return in_machine_zone();
  try {
    // Loaded here, where ThreadSanitizer can see that it happens once.
    [[maybe_unused]] static const date::tzdb& zones = date::get_tzdb();
    return date::format(format, date::make_zoned(std::string{zone}, instant));
  } catch (const std::runtime_error&) {
    return in_machine_zone();
  }
}

std::string relative_time(Instant instant, Instant from) {
  const auto distance = std::chrono::abs(instant - from);
  if (distance < 1min) return instant > from ? "in under a minute" : "just now";
  const std::string amount = distance >= 48h  ? counted(distance / 24h, "day")
                             : distance >= 1h ? counted(distance / 1h, "hour")
                                              : counted(distance / 1min, "minute");
  return instant >= from ? "in " + amount : amount + " ago";
}

}  // namespace homeroom
