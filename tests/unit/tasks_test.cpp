#include "base/error.hpp"
#include "base/parallel.hpp"
#include "databases.hpp"
#include "tasks/queue.hpp"
#include "tasks/task.hpp"

namespace homeroom::tasks {
namespace {

using namespace std::chrono_literals;

using Tasks = EachDatabase;
ON_EACH_DATABASE(Tasks);

void quiet(const Activity& /*activity*/) {}
constexpr LeaseTerms impatient{.wait = 0ms};

TEST_P(Tasks, AnAbandonedTaskCarriesOnFromItsLastState) {
  const std::string id = enqueue(*database, {ada, Kind::create, "mine"}, "request").id;
  EXPECT_EQ(Task::claim(*database, Kind::create, {"another's"}), nullptr);
  EXPECT_EQ(Task::claim(*database, Kind::grade, {"mine"}), nullptr);
  const auto stalled = Task::claim(*database, Kind::create, {"mine"});
  stalled->start_step("first", json::object{}, "begun");
  recover_abandoned(*database);
  EXPECT_EQ(Task::claim(*database, Kind::create, {"mine"}), nullptr);

  database->run("UPDATE leases SET expires_at = 0");
  recover_abandoned(*database);
  const auto successor = Task::claim(*database, Kind::create, {"mine"});
  EXPECT_EQ(successor->state(), "begun");
  EXPECT_THROW(stalled->end_step("first", StepStatus::completed, json::object{}, "late"), Error);
  successor->start_step("first", json::object{}, "again");
  const auto attempts = attempts_of(*database, ada, id)["first"];
  ASSERT_EQ(attempts.size(), 2);
  EXPECT_EQ(attempts[0].status, StepStatus::failed);
  EXPECT_EQ(attempts[1].status, StepStatus::running);
}

TEST_P(Tasks, RivalsClaimEachTaskOnce) {
  parallel_for(40,
               [&](std::size_t) { enqueue(*database, {ada, Kind::create, "mine"}, "request"); });
  std::atomic<int> claimed = 0;
  parallel_for(4, [&](std::size_t) {
    const auto own = connect();
    while (const auto task = Task::claim(*own, Kind::create, {"mine"})) {
      task->run([&] { return json::value(++claimed); });
    }
  });
  EXPECT_EQ(claimed, 40);
  EXPECT_EQ(count_by_status(*database)["completed"], 40);
}

TEST_P(Tasks, OnlyTheSameOwnersUnfinishedRequestIsResumed) {
  const auto start = [&](store::Owner owner, const char* request) {
    return Task{*database, owner, "subject", request, quiet}.id();
  };
  const std::string id = start(ada, "a");
  EXPECT_EQ(start(ada, "a"), id);
  EXPECT_NE(start(ada, "b"), id);
  EXPECT_NE(start(store::find_or_add_owner(*database, "https://school.example", 8), "a"), id);
  Task{*database, ada, "subject", "a", quiet}.run([] { return json::value{}; });
  EXPECT_NE(start(ada, "a"), id);
}

TEST_P(Tasks, ALeaseKeepsOthersOutUntilItIsReleased) {
  const auto other = connect();
  {
    const Lease held{*database, ada, "subject", quiet};
    EXPECT_THROW(Lease(*other, ada, "subject", quiet, impatient), Error);
    EXPECT_NO_THROW(Lease(*other, ada, "another subject", quiet, impatient));
  }
  EXPECT_NO_THROW(Lease(*other, ada, "subject", quiet, impatient));
}

TEST_P(Tasks, ALapsedLeasePassesOnAndItsLateResultIsRejected) {
  const auto other = connect();
  Task stalled{*database, ada, "subject", "request", quiet, {.renewal = 1h}};
  std::optional<Task> successor;
  EXPECT_THROW(stalled.run([&] {
    database->run("UPDATE leases SET expires_at = 0");
    successor.emplace(*other, ada, "subject", "request", quiet, impatient);
    return json::value("late");
  }),
               Error);
  EXPECT_EQ(successor->id(), stalled.id());
  EXPECT_EQ(database->run("SELECT status FROM tasks").at(0).text("status"), "running");
}

TEST_P(Tasks, ALeaseIsRenewedWhileItIsHeld) {
  const Lease held{*database, ada, "subject", quiet, {.renewal = 1ms}};
  database->run("UPDATE leases SET expires_at = 0");
  const auto is_live = [&] {
    return !database->run("SELECT 1 AS one FROM leases WHERE expires_at > {{now_ms}}").empty();
  };
  for (int wait = 0; wait < 10'000 && !is_live(); ++wait) std::this_thread::sleep_for(1ms);
  EXPECT_TRUE(is_live());
}

TEST_P(Tasks, RivalsNeverHoldOneLeaseTogether) {
  std::atomic<int> inside = 0;
  parallel_for(6, [&](std::size_t) {
    const auto connection = connect();
    Lease lease{*connection, ada, "subject", quiet};
    EXPECT_EQ(++inside, 1);
    lease.while_held([] {});
    --inside;
  });
}

}  // namespace
}  // namespace homeroom::tasks
