// Words messages and errors for the front end that the caller uses. See base/message.hpp.
#pragma once
#include "base/codec.hpp"
#include "base/error.hpp"
#include "core/context.hpp"

namespace homeroom {

std::string spelled_for(const Context& context, const Message& message);
// For to_json. The context must outlive it.
Wording wording_for(const Context& context);

// The operator is told the whole of an internal error, and a remote caller only that there was one.
Error as_told_to(const Context& context, const std::exception& failure);
// Its cause and then its remedy, as the caller is to read them.
std::string explain_to(const Context& context, const Error& error);

}  // namespace homeroom
