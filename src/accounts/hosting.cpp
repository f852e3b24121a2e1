#include "accounts/hosting.hpp"

#include "base/text.hpp"
#include "services/canvas/address.hpp"

namespace homeroom::accounts {

bool has_login(const Settings& settings) {
  return settings.get("CREDENTIAL_ENCRYPTION_KEY").has_value();
}

Cipher cipher_of(const Settings& settings) {
  if (auto cipher = Cipher::with_key(settings.get("CREDENTIAL_ENCRYPTION_KEY").value_or("")))
    return std::move(*cipher);
  throw Error{Code::invalid_input,
              {"{CREDENTIAL_ENCRYPTION_KEY} is not 32 bytes in URL-safe base64",
               "Make a key with {homeroom keygen}."}};
}

Url institution_url(const Settings& settings) {
  for (const char* name : {"CANVAS_INSTITUTION_URL", "CANVAS_API_URL"}) {
    if (const auto address = settings.get(name)) return canvas::site_url(*address, name);
  }
  return canvas::site_url("https://northeastern.instructure.com", "");
}

std::string service_base_url(const Settings& settings) {
  const auto url = Url::parse(settings.text("SERVICE_BASE_URL").value());
  if (url) return std::string{trim(url->origin + url->path, "/")};
  throw Error{
      Code::invalid_input,
      {"{SERVICE_BASE_URL} is not a web address", "Write it like https://homeroom.example.edu."}};
}

std::optional<canvas::DeveloperKey> developer_key(const Settings& settings) {
  const auto id = settings.get("CANVAS_CLIENT_ID");
  const auto secret = settings.get("CANVAS_CLIENT_SECRET");
  if (!id && !secret) return std::nullopt;
  if (!id || !secret || !has_login(settings) ||
      !settings.find({"CANVAS_INSTITUTION_URL", "CANVAS_API_URL"})) {
    throw Error{Code::invalid_input,
                {"Signing in with Canvas needs {CANVAS_CLIENT_ID}, {CANVAS_CLIENT_SECRET}, "
                 "{CANVAS_INSTITUTION_URL} and {CREDENTIAL_ENCRYPTION_KEY}",
                 "Set all four, or neither of the first two."}};
  }
  return canvas::DeveloperKey{institution_url(settings), *id, *secret,
                              service_base_url(settings) + oauth_callback_path};
}

std::chrono::seconds session_life(const Settings& settings) {
  const std::chrono::duration<double, std::chrono::days::period> days{
      *settings.number("SESSION_TTL_DAYS")};
  return std::chrono::ceil<std::chrono::seconds>(days);
}

}  // namespace homeroom::accounts
