#include "base/error.hpp"
#include "base/parallel.hpp"
#include "databases.hpp"
#include "tasks/task.hpp"

namespace homeroom::tasks {
namespace {

using namespace std::chrono_literals;

using Tasks = EachDatabase;
ON_EACH_DATABASE(Tasks);

void quiet(const Activity& /*activity*/) {}
constexpr LeaseTerms impatient{.patience = 0ms};

TEST_P(Tasks, AFailedTaskCarriesOnFromTheStepThatFailed) {
  int first_runs = 0;
  const auto attempt = [&](const Task::Work& second) {
    Task task{*database, ada, "subject", "request", quiet};
    return task.run([&] {
      const json::value first = task.step("first", [&] { return json::value(++first_runs); });
      return json::value{first, task.step("second", second)};
    });
  };
  EXPECT_THROW(attempt([]() -> json::value { throw std::runtime_error{"down"}; }),
               std::runtime_error);
  EXPECT_EQ(compact_json(attempt([] { return json::value("up"); })), R"([1,"up"])");

  std::string history;
  for (const auto& row :
       database->run("SELECT step_id, status FROM task_steps ORDER BY step_id, attempt")) {
    history += row.text("step_id") + ' ' + row.text("status") + ';';
  }
  EXPECT_EQ(history, "first completed;second failed;second completed;");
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
