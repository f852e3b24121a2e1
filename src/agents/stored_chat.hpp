// Keeps replies by what was asked, so that the same prompt gets the same reply and is paid for
// once.
#pragma once
#include <atomic>
#include <map>
#include <mutex>

#include "services/llm/client.hpp"
#include "store/store.hpp"

namespace homeroom::agents {

class StoredChat final : public llm::Chat {
 public:
  enum class Reuse { any_reply, this_run_only };
  StoredChat(llm::ModelChat& client, store::Database& database, store::Owner owner, Reuse reuse)
      : client_{client}, database_{database}, owner_{owner}, reuse_{reuse} {}

  std::string complete(const llm::Prompt& prompt) override;
  llm::Usage usage() const override { return client_.usage(); }
  // The replies from now on are erased with this assignment.
  void keep_with(const std::string& assignment_id) { assignment_id_ = assignment_id; }

  // Sends nothing.
  std::optional<std::string> find(const llm::Prompt& prompt);

 private:
  struct Entry {
    std::mutex being_asked;
    bool is_of_this_run = false;
  };
  store::Parameters row_of(const llm::Prompt& prompt) const;
  std::optional<std::string> find(const llm::Prompt& prompt, const store::Parameters& row);

  llm::ModelChat& client_;
  store::Database& database_;
  store::Owner owner_;
  Reuse reuse_;
  std::string assignment_id_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;  // by digest
};

}  // namespace homeroom::agents
