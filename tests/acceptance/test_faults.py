"""Seeded trials of crashes and failures. HOMEROOM_TRIALS=long is for `scripts/bench faults`."""

import contextlib
import os
import random
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from driver import BINARY
from grading import write_files
from hosting import as_json, start_run, submit
from samples import CODING, PNG, only
from serving import Worker, wait_until
from stores import Cluster, psql, sql
from teaching import HALF, NAMES, RIGHT, WRONG, Lab
from test_notion import LONG
from test_workers import SPEC, assert_completes, slow_class

IS_LONG = os.environ.get("HOMEROOM_TRIALS") == "long"
KILLS, ROUNDS, RESTARTS = (50, 20, 5) if IS_LONG else (4, 1, 1)
# Past the 30 s after which the program gives a request up, or a moment before the line drops.
HANG_SECONDS = 31 if IS_LONG else 0.1


@pytest.fixture(autouse=True)
def unthrottled(github):
    """A long trial writes more than GitHub allows one account in a minute."""
    github.write_budgets = []


class Repository:
    def __init__(self, homeroom, canvas, github, notion):
        self.github, self.before = github, set(github.repos)
        picture = canvas.file_image(canvas.add_file(1, name="plot.png", content=PNG))
        self.id = canvas.add_assignment(1, description=CODING + picture)["id"]
        self.command = ("create-repo", "--course-id", 1, "--assignment-id", self.id)

    def check(self):
        made = self.github.repos[only(set(self.github.repos) - self.before)]
        assert made.files()["files/plot.png"] == PNG and len(made.commits()) == 2


class Page:
    def __init__(self, homeroom, canvas, github, notion):
        self.notion, self.before = notion, set(notion.child_pages(notion.parent))
        self.id = canvas.add_assignment(1, name="Essay", description=LONG)["id"]
        self.command = ("create-repo", "--course-id", 1, "--assignment-id", self.id)
        self.command += ("--assignment-type", "writing")

    def check(self):
        text = self.notion.text(
            only(set(self.notion.child_pages(self.notion.parent)) - self.before)
        )
        words = [word for word in text.split() if word.startswith(("paragraph", "row", "level"))]
        assert len(words) == len(set(words)) == 255 and text.count("Set up by Homeroom") == 1


class Grading:
    def __init__(self, homeroom, canvas, github, notion):
        shutil.rmtree(homeroom.folder / "home", ignore_errors=True)
        self.lab = Lab(homeroom, canvas)
        for id, source in zip(NAMES, (RIGHT, HALF, WRONG, HALF), strict=True):
            self.lab.hand_in(id, source)
        self.command = ("grade", "spec")

    def check(self):
        assert [each["score"] for each in self.lab.grade().values()] == [6, 3, 0, 3]
        assert self.lab.run["reused"] == 4


class Posting(Grading):
    def __init__(self, *services):
        super().__init__(*services)
        self.lab.settle()
        self.command = ("post-grades", self.lab.run_id, "--yes")

    def check(self):
        assert self.lab.gradebook == {41: 10, 42: 5, 43: 0, 44: 5}
        assert [len(self.lab.comments(id)) for id in NAMES] == [0, 1, 1, 1]


@pytest.fixture(params=[Repository, Page, Grading, Posting], ids=lambda kind: kind.__name__)
def new_job(request, homeroom, canvas, github, notion):
    return lambda: request.param(homeroom, canvas, github, notion)


def test_kills_at_random_moments_lose_and_repeat_nothing(homeroom, canvas, github, notion, new_job):
    canvas.delay = github.delay = notion.delay = 0.01
    chance, job, kills = random.Random(1), new_job(), 0
    start = time.monotonic()
    homeroom.run(*job.command)
    whole = time.monotonic() - start
    while kills < KILLS:
        job = new_job()
        for _ in range(min(chance.randint(1, 3), KILLS - kills)):
            with homeroom.start(*job.command) as process:
                time.sleep(chance.uniform(0, whole))
                process.kill()
            kills += process.returncode < 0
            whole *= 0.9 if process.returncode == 0 else 1
        # What was sent before the kill has arrived by the time that anyone tries again.
        wait_until(lambda: canvas.is_idle and github.is_idle and notion.is_idle)
        homeroom.run(*job.command)
        job.check()
    print(f"\n{type(job).__name__}: {kills} kills")


def test_a_fifth_of_calls_going_wrong_changes_no_result(homeroom, canvas, github, notion, new_job):
    fakes, faults, failures = (canvas, canvas.store, github, notion), 0, 0
    for seed in range(1, ROUNDS + 1):
        job, chance = new_job(), random.Random(seed)
        trouble = [fake.disturb(chance, 0.2, HANG_SECONDS if seed == 1 else 0.1) for fake in fakes]
        for _ in range(10):
            with homeroom.start(*job.command) as process:
                shown = "".join(process.communicate())
            if process.returncode == 0:
                break
            failures += 1
            assert process.returncode == 1 and "again" in shown and "unexpected" not in shown, shown
        for fake in fakes:
            fake.chaos = None
        assert process.returncode == 0, shown
        job.check()
        faults += sum(each.hits for each in trouble)
    assert faults > 0
    print(f"\n{type(job).__name__}: {ROUNDS} jobs, {faults} faults, {failures} to run again")


@pytest.mark.usefixtures("each_database")
def test_every_accepted_task_outlives_kills_of_its_server(canvas, github, serve):
    canvas.delay = github.delay = 0.01
    chance, tasks = random.Random(2), []
    for number in range(KILLS // 2):
        server = serve()
        id = canvas.add_assignment(1, name=f"Lab {number}", description=CODING)["id"]
        tasks.append(submit(server.http(), assignment_id=id))
        time.sleep(chance.uniform(0, 0.15))
        server.kill()
        wait_until(lambda: github.is_idle)
    api = serve().http()
    assert {api.finished(task)["status"] for task in tasks} == {"completed"}
    assert [len(each.commits()) for each in github.repos.values()] == [2] * len(tasks)
    print(f"\nServer: {len(tasks)} kills")


@pytest.fixture
def small_disk(homeroom):
    """A folder of 8 MB, which every later start of the program has as its data folder."""
    folder = homeroom.folder / "disk"
    folder.mkdir()
    mount = ["bwrap", "--dev-bind", "/", "/", "--size", str(8 << 20), "--tmpfs", folder]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*mount, "sh", "-c", "echo $$; read -r _"], **pipes) as holder:
        pid = int(holder.stdout.readline())
        user = "" if os.geteuid() == 0 else "--user --preserve-credentials"
        script = f'#!/bin/sh\nexec nsenter -t {pid} {user} --mount --wd="$PWD" {BINARY} "$@"\n'
        homeroom.program = write_files(homeroom.folder, {"inside": script}) / "inside"
        homeroom.program.chmod(0o755)
        homeroom.env["HOMEROOM_DATA_DIR"] = str(folder)
        yield Path(f"/proc/{pid}/root{folder}")


def fill_up(disk):
    with contextlib.suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


def test_a_full_disk_is_named_and_nothing_is_lost(homeroom, canvas, github, small_disk, serve):
    canvas.add_assignment(1, 5, description=CODING)
    server = serve()
    api = server.http(server.token)
    run = start_run(api, SPEC, slow_class(30))
    wait_until(lambda: (api.get(run)["progress"] or {}).get("done", 0) > 2)
    fill_up(small_disk)
    # There may be room to record the failure, or not even that.
    wait_until(lambda: api.get(run)["error"] or "will be run again" in "".join(server.log))
    fill_up(small_disk)  # the run has given back its scratch folder
    for path, body in (("/uploads", as_json("a.md", "a" * 10**5)), ("/tasks", {"course_id": 1})):
        assert "disk is full" in api.post(path, body, 503)["detail"]
    assert "disk is full" in homeroom.fails("create-repo", "--course-id", 1)

    (small_disk / "filler").unlink()
    if failure := api.get(run)["error"]:
        assert "disk is full" in failure["message"]
        run = start_run(api, SPEC, slow_class(30))
    assert_completes(api, run, 30)
    assert api.task(course_id=1)["status"] == "completed" and len(github.repos) == 1
    homeroom.run("backup", homeroom.folder / "whole")


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_work_carries_on_after_postgresql_restarts(homeroom, canvas, github, serve, mode):
    chance, tasks = random.Random(3), []
    canvas.delay = github.delay = 0.03
    with Cluster() as cluster:
        homeroom.env["HOMEROOM_DATABASE_URL"] = cluster.url
        server = serve(JOBS=1)
        api = server.http(server.token)
        with Worker(homeroom):
            run = start_run(api, SPEC, slow_class(60 * RESTARTS))
            for _ in range(RESTARTS):
                wait_until(lambda: sql(homeroom, "SELECT 1 FROM batches"))
                for _ in range(4):
                    id = canvas.add_assignment(1, name=f"Lab {len(tasks)}", description=CODING)[
                        "id"
                    ]
                    tasks.append(submit(api, assignment_id=id))
                time.sleep(chance.uniform(0, 0.3))
                cluster.stop(mode)
                assert "cannot reach its database" in api.get("/tasks", status=503)["detail"]
                time.sleep(0.5)
                cluster.start()
            assert {api.finished(task)["status"] for task in tasks} == {"completed"}
            assert_completes(api, run, 60 * RESTARTS)
        assert [len(each.commits()) for each in github.repos.values()] == [2] * len(tasks)
        assert psql(cluster.url, "SELECT COUNT(*) FROM results") == [[str(60 * RESTARTS)]]
        server.stop()
