"""One class spread over workers that share nothing but the store."""

import contextlib
import signal

import pytest

from grading import call, toml, write_files
from hosting import start_run
from serving import Worker, wait_until
from stores import sql

SPEC = {
    "homeroom.toml": toml(call("f()", "1"), {"cases": "cases"}, files=["data.bin"], brief="b.md"),
    "cases/1.in": "",
    "cases/1.out": "2\n",
    "data.bin": b"\xff\x00",
    "b.md": "Return one.",
}
WORK = """import time
time.sleep({pause})
def f(): return {answer}
if __name__ == "__main__": print(len(open("data.bin", "rb").read()))
"""


def slow_class(size=60, pause=0.04):
    return {f"s{n}.py": WORK.format(pause=pause, answer=n % 2) for n in range(size)}


def assert_each_graded_once(submissions, size=60):
    results = sorted((each["id"], each["status"], each["score"]) for each in submissions)
    assert results == sorted((f"s{n}", "graded", 1 + n % 2) for n in range(size))


def assert_completes(api, path, size=60):
    run = api.finished(path)
    assert run["status"] == "completed", run["error"]
    assert_each_graded_once(run["result"]["submissions"], size)


@pytest.fixture
def api(homeroom, serve):
    server = serve(TASK_WORKERS=0)
    del homeroom.env["HOMEROOM_TASK_WORKERS"]
    return server.http(server.token)


@pytest.fixture
def hire(homeroom):
    with contextlib.ExitStack() as workers:
        yield lambda jobs=1: workers.enter_context(Worker(homeroom, "--jobs", jobs))


def under_way(homeroom, api, hire, **size):
    """Returns the run, its leader, and a helper that has a batch."""
    leader, path = hire(), start_run(api, SPEC, slow_class(**size))
    wait_until(lambda: api.get(path)["status"] == "running")
    helper = hire()
    wait_until(lambda: sql(homeroom, "SELECT 1 FROM batches WHERE number > 2"))
    return path, leader, helper


@pytest.mark.usefixtures("each_database")
class TestOnEachDatabase:
    def test_an_idle_worker_takes_a_share_and_leaves_nothing_behind(self, homeroom, api, hire):
        path, _, helper = under_way(homeroom, api, hire)
        assert_completes(api, path)
        assert int(wait_until(lambda: helper.said(r"Graded (\d+)"))[1]) > 1
        assert not sql(homeroom, "SELECT 1 FROM distributed_runs UNION SELECT 1 FROM batches")
        assert "open" in api.get(f"{path}/submissions/s59")["files"][0]["text"]

    @pytest.mark.parametrize("victim", [1, 2], ids=["leader", "helper"])
    def test_the_work_of_one_that_is_killed_passes_on(self, homeroom, api, hire, victim):
        run = under_way(homeroom, api, hire)
        run[victim].kill()
        assert_completes(api, run[0])


@pytest.mark.usefixtures("own_database")
class TestOnPostgresql:
    def stall(self, homeroom, worker, subject):
        """As if it were on another machine, and 15 s had passed."""
        in_transaction = """SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
            AND xact_start IS NOT NULL AND pid <> pg_backend_pid()"""

        # Stopped within a transaction, it would lose its connection and not just its lease.
        def stops_between_transactions():
            worker.process.send_signal(signal.SIGCONT)
            worker.process.send_signal(signal.SIGSTOP)
            return not sql(homeroom, in_transaction)

        wait_until(stops_between_transactions)
        sql(homeroom, f"UPDATE leases SET expires_at = 0 WHERE subject LIKE '{subject} %'")

    def test_a_stalled_helpers_late_results_are_rejected(self, homeroom, api, hire):
        path, _, helper = under_way(homeroom, api, hire, size=16, pause=0.3)
        self.stall(homeroom, helper, "help")
        assert_completes(api, path, 16)
        before = api.get(path)
        helper.process.send_signal(signal.SIGCONT)
        wait_until(lambda: helper.said("Graded"))
        assert api.get(path) == before and not sql(homeroom, "SELECT 1 FROM batches")

    def test_a_stalled_leader_is_replaced_and_can_record_nothing(self, homeroom, api, hire):
        path, leader, _ = under_way(homeroom, api, hire)
        self.stall(homeroom, leader, "grade")
        assert_completes(api, path)
        before = api.get(path), sql(homeroom, "SELECT MAX(tested_at) FROM results")
        leader.process.send_signal(signal.SIGCONT)
        wait_until(lambda: leader.said("took its work over"))
        after = api.get(path), sql(homeroom, "SELECT MAX(tested_at) FROM results")
        assert after == before

    def test_a_worker_with_other_tools_does_not_help(self, homeroom, api, hire):
        hire()
        path = start_run(api, SPEC, slow_class())
        wait_until(lambda: sql(homeroom, "SELECT 1 FROM distributed_runs"))
        other = """replace(terms, '"conditions":"', '"conditions":"another ')"""
        sql(homeroom, f"UPDATE distributed_runs SET terms = {other}")
        stranger = hire()
        assert_completes(api, path)
        assert stranger.said("Cannot help.*another version") and not stranger.said("Helping")

    def test_a_waiting_run_comes_before_helping(self, homeroom, api, hire):
        long, *_ = under_way(homeroom, api, hire, size=40, pause=0.1)
        assert_completes(api, start_run(api, SPEC, slow_class(2, 0)), 2)
        assert api.get(long)["status"] == "running"
        assert_completes(api, long, 40)

    def test_the_command_line_is_helped_too(self, course, hire):
        helper = hire(jobs=2)
        outside = toml(call("f()", "1"), {"cases": "../cases"}, files=["data.bin"])
        write_files(course.folder, {name: SPEC[name] for name in ("cases/1.in", "cases/1.out")})
        course.spec(outside, **{"data.bin": SPEC["data.bin"]})
        assert_each_graded_once(course.grade(slow_class(), "--jobs", 1).values())
        assert int(wait_until(lambda: helper.said(r"Graded (\d+)"))[1]) > 1
