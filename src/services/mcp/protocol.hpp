// What both ends of the Model Context Protocol must spell alike.
#pragma once
#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace homeroom::mcp {

// The modern era has no handshake: each request names its version.
constexpr std::string_view modern_version = "2026-07-28";
constexpr std::array<std::string_view, 4> legacy_versions{"2025-11-25", "2025-06-18", "2025-03-26",
                                                          "2024-11-05"};
bool is_legacy_version(std::string_view version);

constexpr char version_key[] = "io.modelcontextprotocol/protocolVersion";
constexpr char capabilities_key[] = "io.modelcontextprotocol/clientCapabilities";

enum ErrorCode {
  parse_error = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  unknown_resource = -32002,
  header_mismatch = -32020,
  missing_capability = -32021,
  unsupported_version = -32022,
};

// A value that is not safe in a header goes as =?base64?…?=.
std::string to_header_value(std::string_view text);
std::optional<std::string> from_header_value(std::string_view value);

}  // namespace homeroom::mcp
