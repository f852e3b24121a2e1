// Checks a user's tokens by using them, and keeps them.
#pragma once
#include "accounts/secrets.hpp"
#include "core/operation.hpp"

namespace homeroom::accounts {

// One that is absent is left as it is, and an empty one is removed.
struct OtherTokens {
  std::optional<std::string> github_token;
  std::optional<std::string> notion_token;
  std::optional<std::string> notion_parent_page_id;
};
BOOST_DESCRIBE_STRUCT(OtherTokens, (), (github_token, notion_token, notion_parent_page_id))

struct SignedIn {
  store::Owner owner;
  std::optional<std::string> session_token;  // empty if the current session goes on
};
// The user is whoever Canvas says that the token belongs to. `canvas` holds that token alone.
SignedIn sign_in(Context& server, const Secrets& canvas, const OtherTokens& others,
                 const std::optional<Account>& current);

void change_tokens(Context& user, const OtherTokens& changes);

// For OtherTokens.
FieldNotes other_token_notes();

}  // namespace homeroom::accounts
