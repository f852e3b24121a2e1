#include "operations/queued.hpp"

#include "base/crypto.hpp"
#include "workflow/context.hpp"
#include "workflow/credentials.hpp"

namespace homeroom::operations {

std::string credentials_of(const Context& context) {
  if (context.identity().account) return tasks::account_credentials;
  const workflow::Service& canvas = workflow::canvas_service();
  const auto address = context.settings().find(canvas.address_settings);
  return sha256_hex((address ? address->text : "") + '\n' +
                    context.settings().get(canvas.token_setting).value_or(""));
}

tasks::Order order_for(Context& context, tasks::Kind kind) {
  return {context.owner(), kind, credentials_of(context)};
}

tasks::Record enqueue(Context& context, tasks::Kind kind, const json::value& request) {
  tasks::Record record = tasks::enqueue(context.database(), order_for(context, kind), request);
  context.on_task_queued()();
  return record;
}

FieldNotes list_notes() { return {{"limit", "How many, from 1 to 500; 50 by default"}}; }

std::vector<tasks::Record> latest(Context& context, tasks::Kind kind, const ListInput& input) {
  return tasks::list_tasks(context.database(), context.owner(), kind,
                           std::clamp<std::int64_t>(input.limit, 1, 500));
}

}  // namespace homeroom::operations
