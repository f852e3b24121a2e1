#include "core/wording.hpp"

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "core/operation.hpp"

namespace homeroom {
namespace {

using Kind = Message::Kind;

// Spells references for every front end but the command line.
class Speller {
 public:
  explicit Speller(const Context& context)
      : table_{context.program().operations()},
        identity_{context.identity()},
        // With no login, whoever calls the server also runs it.
        is_operator_{!identity_.is_remote || !context.settings().get("CREDENTIAL_ENCRYPTION_KEY")} {
  }

  std::optional<std::string> operator()(const Message::Piece& reference) const {
    switch (reference.kind) {
      case Kind::path:
        return identity_.is_remote ? Message{reference}.without_paths() : reference.text;
      case Kind::field:
        return field(reference.text.substr(0, reference.text.find(' ')));
      case Kind::condition:
        return only_if(reference.text == "account" && !is_operator_, "");
      case Kind::setting:
        return only_if(is_operator_ || identity_.front_end != FrontEnd::app, reference.text);
      default:
        return operation(reference);
    }
  }

 private:
  static std::optional<std::string> only_if(bool is_usable, std::string_view words) {
    return is_usable ? std::optional<std::string>{words} : std::nullopt;
  }

  std::optional<std::string> field(const std::string& flag) const {
    for (const Operation& each : table_) {
      const auto found = std::ranges::find(each.fields, flag, &Field::flag);
      if (!each.route || found == each.fields.end() || found->reach == Reach::local) continue;
      std::string name = found->remote_name();
      if (identity_.front_end != FrontEnd::app) return name;
      return found->in_app.empty() ? '"' + replace_all(name, "_", " ") + '"'
                                   : std::string{found->in_app};
    }
    return std::nullopt;
  }

  std::optional<std::string> operation(const Message::Piece& reference) const {
    std::string name = reference.text.substr(0, reference.text.find(' '));
    const auto found = std::ranges::find(
        table_, name, reference.kind == Kind::command ? &Operation::command : &Operation::name);
    if (found == table_.end() || !found->route) {
      const auto typed = spell_locally(reference);
      return only_if(typed && is_operator_, typed.value_or(""));
    }
    if (found->caller == Caller::account && is_operator_) return std::nullopt;
    if (identity_.front_end == FrontEnd::app) return only_if(!found->in_app.empty(), found->in_app);
    if (identity_.front_end == FrontEnd::mcp && found->caller != Caller::account)
      return std::string{found->name};
    return fmt::format("{} {}", found->route->method, found->route->path);
  }

  const std::vector<Operation>& table_;
  const Identity& identity_;
  bool is_operator_;
};

}  // namespace

std::string spelled_for(const Context& context, const Message& message) {
  if (context.identity().front_end == FrontEnd::terminal) return message.local();
  const std::string words = message.spelled(Speller{context});
  return words.empty() && !message.empty() ? "Ask whoever runs this server." : words;
}

Wording wording_for(const Context& context) {
  return [&context](const Message& message) { return json::value(spelled_for(context, message)); };
}

Error as_told_to(const Context& context, const std::exception& failure) {
  Error error = as_error(failure);
  if (!context.identity().is_remote) return error;
  if (is_storage_failure(error)) {
    context.progress()(notice("error: " + explain(error)));
    return {error.code(),
            error.code() == Code::disk_full
                ? Explanation{"The server's disk is full", "Tell its operator, then try again."}
                : Explanation{"The server cannot reach its database", "Try again in a minute."}};
  }
  if (dynamic_cast<const Error*>(&failure) != nullptr && error.code() != Code::internal)
    return error;
  const std::string mark = random_token().substr(0, 8);
  context.progress()(notice(compose("error {}: {}", mark, explain(error))));
  return {
      Code::internal,
      {"The server failed", fmt::format("Try again, or ask its operator about error {}.", mark)}};
}

std::string explain_to(const Context& context, const Error& error) {
  // Apart, so that a remedy which the caller cannot use is replaced, and not only left out.
  const std::string cause = spelled_for(context, error.cause());
  const std::string remedy = spelled_for(context, error.remedy());
  return explain(Error{error.code(), {cause, remedy == cause ? "" : remedy}}).local();
}

}  // namespace homeroom
