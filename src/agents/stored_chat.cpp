#include "agents/stored_chat.hpp"

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "store/queries.hpp"

namespace homeroom::agents {
namespace {

std::string_view stored_chat_sql(std::string_view name) {
  return store::query("agents/stored_chat.sql", name);
}

}  // namespace

store::Parameters StoredChat::row_of(const llm::Prompt& prompt) const {
  const json::array asked{client_.model().identity(), to_json(prompt.messages), prompt.schema};
  return {{"owner_id", owner_.id}, {"digest", sha256_hex(compact_json(asked))}};
}

std::optional<std::string> StoredChat::find(const llm::Prompt& prompt) {
  return reuse_ == Reuse::any_reply ? find(prompt, row_of(prompt)) : std::nullopt;
}

std::optional<std::string> StoredChat::find(const llm::Prompt& prompt,
                                            const store::Parameters& row) {
  const auto rows = database_.run(stored_chat_sql("find"), row);
  if (rows.empty()) return std::nullopt;
  try {
    if (prompt.check) prompt.check(rows[0].text("reply"));
    return rows[0].text("reply");
  } catch (const llm::Unusable&) {
    return std::nullopt;  // it met the checks of an earlier Homeroom
  }
}

std::string StoredChat::complete(const llm::Prompt& prompt) {
  store::Parameters row = row_of(prompt);
  std::unique_lock lock{mutex_};
  Entry& entry = entries_[std::get<std::string>(row["digest"])];
  lock.unlock();

  // Identical work that is graded at the same moment waits for the one call.
  const std::lock_guard turn{entry.being_asked};
  if (reuse_ == Reuse::any_reply || entry.is_of_this_run) {
    if (auto reply = find(prompt, row)) return std::move(*reply);
  }
  std::string reply = printable(client_.complete(prompt));
  row["reply"] = reply;
  row["assignment_id"] = assignment_id_;
  database_.run(stored_chat_sql("save"), row);
  entry.is_of_this_run = true;
  return reply;
}

}  // namespace homeroom::agents
