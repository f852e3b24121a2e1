// Signing in and out, which take cookies and redirects.
#include <fmt/core.h>

#include "accounts/hosting.hpp"
#include "accounts/logins.hpp"
#include "accounts/sign_in.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "core/credentials.hpp"
#include "core/declare.hpp"
#include "server/admission.hpp"
#include "server/routes.hpp"

namespace homeroom::server {
namespace {

using namespace std::chrono_literals;

constexpr char state_cookie[] = "homeroom_oauth_state";

struct PastedTokens : accounts::OtherTokens {
  std::string canvas_token;
  std::string github_username;
};
BOOST_DESCRIBE_STRUCT(PastedTokens, (accounts::OtherTokens), (canvas_token, github_username))

struct SignedIn : Done {
  bool updated = false;
  Omittable<std::int64_t> user_id;
};
BOOST_DESCRIBE_STRUCT(SignedIn, (Done), (updated, user_id))

struct LoginStatus {
  bool session_auth_enabled = false;
  bool authenticated = false;
  std::string canvas_institution_url;
  bool canvas_sign_in = false;
  bool pasted_tokens = false;
  bool has_access = false;
  bool has_key = false;  // which grading, handing in and posting need
  bool has_model = false;
  bool is_demo = false;
};
BOOST_DESCRIBE_STRUCT(LoginStatus, (),
                      (session_auth_enabled, authenticated, canvas_institution_url, canvas_sign_in,
                       pasted_tokens, has_access, has_key, has_model, is_demo))

struct Consent {
  std::string code;
  std::string state;
};
BOOST_DESCRIBE_STRUCT(Consent, (), (code, state))

void set_cookie(Response& response, const Call& call, const char* name, const std::string& value,
                std::chrono::seconds life) {
  response.headers.emplace_back(
      "Set-Cookie", fmt::format("{}={}; HttpOnly; SameSite=Lax; Path=/; Max-Age={}{}", name, value,
                                life.count(), call.options.has_secure_cookies ? "; Secure" : ""));
}

Response with_session(Response response, const Call& call, const accounts::SignedIn& user) {
  if (user.session_token)
    set_cookie(response, call, session_cookie, *user.session_token,
               accounts::session_life(call.context.settings()));
  return response;
}

std::optional<Account> session_of(const Call& call) {
  if (!call.options.has_login) return std::nullopt;
  const auto account = accounts::account_with(call.context, call.request.cookie(session_cookie));
  return account && account->is_session ? account : std::nullopt;
}

Response paste_tokens(const Call& call) {
  if (!call.options.has_login) return login_is_off();
  if (!call.options.takes_pasted_tokens)
    return refusal(403, "This server takes no pasted Canvas token. Sign in at /auth/canvas.");
  const auto input = from_json<PastedTokens>(call.input);
  for (const std::string& field :
       {input.canvas_token, *input.github_token, input.github_username}) {
    if (trim(field).empty())
      return refusal(400, "canvas_token, github_token and github_username must not be blank.");
  }
  const auto current = session_of(call);
  const auto user =
      accounts::sign_in(call.context, {std::string{trim(input.canvas_token)}}, input, current);
  SignedIn session{.updated = current.has_value()};
  if (user.session_token) session.user_id = user.owner.id;
  return with_session(json_response(to_json(session)), call, user);
}

Response sign_out(const Call& call) {
  if (const auto session = session_of(call))
    accounts::end_login(call.context, session->owner, accounts::LoginKind::session,
                        session->login_id);
  Response response = json_response(to_json(Done{}));
  set_cookie(response, call, session_cookie, "", 0s);
  return response;
}

std::optional<Identity> identity_of(const Call& call) try {
  return caller_of(call.context, call.request, call.options).identity();
} catch (const Error& error) {
  if (error.code() != Code::signed_out) throw;
  return std::nullopt;
}

Response status(const Call& call) {
  const Settings& settings = call.context.settings();
  const auto identity = identity_of(call);
  return json_response(to_json(
      LoginStatus{.session_auth_enabled = call.options.has_login,
                  .authenticated = identity && identity->account,
                  .canvas_institution_url = accounts::institution_url(settings).text,
                  .canvas_sign_in = accounts::developer_key(settings).has_value(),
                  .pasted_tokens = call.options.has_login && call.options.takes_pasted_tokens,
                  .has_access = identity.has_value(),
                  .has_key = identity && identity->has_key,
                  .has_model = identity && has_model(settings),
                  .is_demo = call.context.sample().has_value()}));
}

// A browser goes back to the app, which has its own words for `reason`.
Response failed_sign_in(const Call& call, const std::string& reason, const std::string& detail) {
  return call.request.header("accept").contains("text/html") ? redirect_to("/?sign_in=" + reason)
                                                             : refusal(400, detail);
}

Response no_developer_key() {
  return refusal(501,
                 "This server has no Canvas developer key. Its operator can set CANVAS_CLIENT_ID "
                 "and CANVAS_CLIENT_SECRET.");
}

Response ask_for_consent(const Call& call) {
  const auto key = accounts::developer_key(call.context.settings());
  if (!key) return no_developer_key();
  const std::string state = random_token();
  Response response = redirect_to(canvas::consent_url(*key, state));
  set_cookie(response, call, state_cookie, state, 10min);
  return response;
}

Response take_consent(const Call& call) {
  const auto key = accounts::developer_key(call.context.settings());
  if (!key) return no_developer_key();
  const auto [code, state] = from_json<Consent>(call.input);
  // Or a link could sign this browser in as someone else.
  if (state.empty() || !is_same_secret(state, call.request.cookie(state_cookie)))
    return failed_sign_in(
        call, "expired",
        "This sign-in was not started in this browser, or took too long. Start again at "
        "/auth/canvas.");
  if (code.empty())
    return failed_sign_in(
        call, "declined",
        "Canvas did not let Homeroom in. Start again at /auth/canvas, and choose Authorize.");
  const canvas::Grant grant = canvas::redeem_code(call.context.http(), *key, code);
  const auto user =
      accounts::sign_in(call.context, {grant.access_token, grant.refresh_token, grant.expires_at},
                        {}, session_of(call));
  Response response = with_session(redirect_to("/"), call, user);
  set_cookie(response, call, state_cookie, "", 0s);
  return response;
}

Declaration open_to_all(std::string_view name, Route route, std::string_view summary) {
  return {name, "", route, Caller::anyone, Effect::writes, summary};
}

FieldNotes pasted_notes() {
  FieldNotes notes = accounts::other_token_notes();
  notes.front().required_remotely = true;
  notes.insert(notes.begin(),
               {required("canvas_token", "From Canvas's Account > Settings"),
                required("github_username", "The token decides whose account is used")});
  return notes;
}

}  // namespace

Response login_is_off() {
  return refusal(
      501, "This server has no login. Its operator can turn it on with CREDENTIAL_ENCRYPTION_KEY.");
}

std::vector<Handler> login_routes() {
  return {{describe<PastedTokens, SignedIn>(open_to_all("sign_in", {"POST", "/auth/session"},
                                                        "Sign in with tokens, or replace them"),
                                            pasted_notes()),
           paste_tokens},
          {describe<NoInput, Done>(open_to_all("sign_out", {"DELETE", "/auth/session"}, "Sign out"),
                                   {}),
           sign_out},
          {describe<NoInput, LoginStatus>(
               open_to_all("get_login_status", {"GET", "/auth/status"},
                           "Say whether login is on, and whether you are signed in"),
               {}),
           status},
          {describe<NoInput, std::string>(
               open_to_all("sign_in_with_canvas", {"GET", "/auth/canvas", 302},
                           "Send a browser to Canvas to sign in"),
               {}),
           ask_for_consent, ""},
          {describe<Consent, std::string>(
               open_to_all("return_from_canvas", {"GET", accounts::oauth_callback_path, 302},
                           "Take the browser back from Canvas"),
               {{"code", "From Canvas"}, {"state", "From Canvas"}}),
           take_consent, ""}};
}

}  // namespace homeroom::server
