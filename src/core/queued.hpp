// Puts a caller's work in the queue.
#pragma once
#include "core/operation.hpp"
#include "tasks/queue.hpp"

namespace homeroom {

// Names the tokens that the context acts with, so that a task never runs on another's.
std::string credentials_of(const Context& context, tasks::Kind kind);
tasks::NewTask new_task(Context& context, tasks::Kind kind);
tasks::Record enqueue(Context& context, tasks::Kind kind, const json::value& request);

struct ListInput {
  std::int64_t limit = 50;
};
BOOST_DESCRIBE_STRUCT(ListInput, (), (limit))
FieldNotes list_notes();
std::vector<tasks::Record> latest(Context& context, tasks::Kind kind, const ListInput& input);

}  // namespace homeroom
