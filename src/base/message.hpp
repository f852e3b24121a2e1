// A message for a person, which each front end words in its own way.
//
// Besides text it holds references: a path of this machine, an input field, an operation or a
// setting. A front end spells each one as its users know it, and leaves out any sentence that holds
// a reference which they cannot use. A string literal names them in braces:
//
//   {--course-id}, {--to DIR}    an input field, as its flag is typed
//   {homeroom adjust --score}    an operation, as its command is typed
//   {change_account}             an operation that has no command
//   {CANVAS_API_TOKEN}           a setting
//   {?terminal} {?account}       nothing, but keeps the sentence to the command line, or to
//                                people who sign in
//
// Only literals are read in that way, so a std::string, and with it any user's text, stays text.
#pragma once
#include <fmt/core.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/described.hpp"

namespace homeroom {

class Message {
 public:
  enum class Kind { text, path, field, command, operation, setting, condition };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, text, path, field, command, operation, setting, condition)
  struct Piece {
    Kind kind{};
    std::string text;

    bool operator==(const Piece&) const = default;
  };
  // Gives nothing for a reference that the reader cannot use.
  using Speller = std::function<std::optional<std::string>(const Piece& reference)>;

  Message();
  Message(const char* literal);
  Message(std::string text);
  Message(std::string_view text);
  Message(const std::filesystem::path& path);
  explicit Message(Piece piece);
  // Each {} in the literal takes the next of `values`.
  Message(const char* literal, std::span<const Message> values);
  // Out of line, since nearly every file would otherwise compile them.
  Message(const Message&);
  Message(Message&&) noexcept;
  Message& operator=(const Message&);
  Message& operator=(Message&&) noexcept;
  ~Message();

  const std::vector<Piece>& pieces() const { return pieces_; }
  bool empty() const { return pieces_.empty(); }
  bool operator==(const Message& other) const;
  Message& operator+=(const Message& more);
  friend Message operator+(Message start, const Message& more) { return std::move(start += more); }
  // With `change` applied to each stretch of text.
  Message with_text(const std::function<std::string(std::string_view)>& change) const;

  std::string spelled(const Speller& speller) const;
  // For the command line.
  std::string local() const;
  // The same, with each path cut down to its file's name. It is safe to show anyone.
  std::string without_paths() const;

 private:
  std::vector<Piece> pieces_;
};
BOOST_DESCRIBE_STRUCT(Message::Piece, (), (kind, text))

using Messages = std::vector<Message>;

// As the command line spells it.
std::optional<std::string> spell_locally(const Message::Piece& reference);

// For a setting whose name is not a literal.
Message setting_named(std::string_view name);

// Like fmt::format, but it keeps the references in the literal and in the values.
template <class... Values>
Message compose(const char* literal, const Values&... values) {
  const auto as_message = []<class Value>(const Value& value) -> Message {
    if constexpr (std::is_arithmetic_v<Value>) {
      return fmt::format("{}", value);
    } else {
      return value;
    }
  };
  const Message all[]{as_message(values)...};
  return {literal, all};
}

Message join(const Messages& messages, std::string_view separator);
// Appends those that the list does not have yet.
void add_once(Messages& list, const Messages& more);

}  // namespace homeroom
