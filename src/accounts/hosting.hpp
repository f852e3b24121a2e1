// The settings of a server that users sign in to.
#pragma once
#include "base/cipher.hpp"
#include "base/settings.hpp"
#include "services/canvas/oauth.hpp"

namespace homeroom::accounts {

constexpr char oauth_callback_path[] = "/auth/canvas/callback";

bool has_login(const Settings& settings);
// Throws unless login is on with a valid key.
Cipher cipher_of(const Settings& settings);
// The Canvas that users sign in to.
Url institution_url(const Settings& settings);
// Where clients find this server, with no final slash.
std::string service_base_url(const Settings& settings);
std::optional<canvas::DeveloperKey> developer_key(const Settings& settings);
std::chrono::seconds session_life(const Settings& settings);

}  // namespace homeroom::accounts
