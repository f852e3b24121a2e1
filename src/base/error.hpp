// The one error type. Each front end turns its code into an exit code or a status.
#pragma once
#include <stdexcept>
#include <string>

#include "base/message.hpp"

namespace homeroom {

enum class Code {
  usage,          // the call itself is wrong
  invalid_input,  // a file or setting is wrong
  credentials,    // a token is missing, rejected or too weak
  forbidden,
  not_found,
  conflict,
  too_large,
  unavailable,  // another service failed; the same call may pass later
  internal,
  // About what Homeroom itself keeps, where those above are about other services.
  signed_out,
  not_allowed,
  no_such_item,
  wrong_state,
  over_quota,
  no_tool,  // of an agent, for the work that it was to be given
  // Nobody's mistake, and no fault in the work that met it.
  store_lost,  // the connection to it; the same work may pass later
  disk_full,
};

struct Explanation {
  Message cause;
  Message remedy;
};

class Error : public std::runtime_error {
 public:
  // what() is the cause, with no path in it.
  Error(Code code, Explanation explanation);
  Error(const Error&);
  Error& operator=(const Error&);
  ~Error() override;

  Code code() const { return code_; }
  const Explanation& explanation() const { return explanation_; }
  const Message& cause() const { return explanation_.cause; }
  const Message& remedy() const { return explanation_.remedy; }

 private:
  Code code_;
  Explanation explanation_;
};

// Gives any failure a code and a remedy.
Error as_error(const std::exception& failure);
// Its cause, then its remedy.
Message explain(const std::exception& failure);

// Whether it is store_lost or disk_full.
bool is_storage_failure(const std::exception& failure);

}  // namespace homeroom
