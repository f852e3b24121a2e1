// The agent protocol on one connection: commands in, messages out. It knows nothing of sockets.
//
// Everything here is called on the server's one network thread. A flow runs on a thread of its
// own, and reaches the session only through Link::post, so the session needs no lock.
#pragma once
#include <functional>
#include <memory>
#include <thread>

#include "agents/engine.hpp"
#include "core/context.hpp"
#include "server/rosters.hpp"

namespace homeroom::server {

// What all sessions share.
struct AgentService {
  struct User {
    Rosters rosters;
    std::size_t runs = 0;
    std::shared_ptr<int> presence = std::make_shared<int>();  // each session holds it too
  };
  const Options& options;
  std::map<std::int64_t, User> users;

  User& user_of(const Context& caller);
  bool is_full_for(const Context& caller);
};

class AgentSession {
 public:
  class Link {
   public:
    virtual ~Link() = default;
    virtual void send(const json::object& message) = 0;
    // The one call that other threads may make. The session outlives the work.
    virtual void post(std::function<void()> work) = 0;
    virtual void run_ended() = 0;
  };

  AgentSession(AgentService& service, const Context& caller, Link& link);

  void carry_out(const json::value& command);
  void reject(const agents::Rejection& rejection);
  // Nobody can answer a question from now on.
  void end_input();
  void cancel_run() { run_.request_stop(); }
  bool is_running() const { return run_.joinable(); }

 private:
  class Question;

  void initialize(const json::value& command);
  void execute(const json::value& command);
  Rosters::Entry roster_for(const json::value& command);
  void answer(agents::Answer answer);

  // On the flow's thread.
  agents::Outcome run(const agents::Flow& flow, const agents::Audience& audience);
  agents::Answer ask(json::object request, const Cancellation& cancellation);

  AgentService& service_;
  Context caller_;
  AgentService::User& user_;
  std::shared_ptr<int> presence_ = user_.presence;
  Link& link_;
  Rosters::Entry own_roster_;
  std::shared_ptr<Question> question_;
  bool has_input_ended_ = false;
  std::jthread run_;
};

}  // namespace homeroom::server
