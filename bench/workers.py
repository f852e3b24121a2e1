"""Spreads a class over workers on PostgreSQL: scripts/bench workers [SUBMISSIONS]

Each worker has --jobs 1, a data folder of its own and one core, as a small machine would. A time
runs from the request to the end of the run, so it holds unpacking and the comparison for
similarity, which only the leader does.
"""

import contextlib
import os
import sys
import tempfile
import time

from copying import program
from driver import Homeroom
from grading import call, toml
from hosting import run_request
from serving import Server, Worker
from stores import new_schema, sql

PYTHON = toml(*(call(f"answer + {n}", str(n + 1)) for n in range(10)))
C = toml({"stdout": "1"}, language="c")


def python_class(size):
    return {f"s{n}.py": f"{program(n, functions=1)}\nanswer = {n % 2}\n" for n in range(size)}


def c_class(size):
    source = '#include <stdio.h>\nint main(void) {{ int v{} = {}; printf("%d", v{}); }}\n'
    return {f"s{n}.c": source.format(n, n % 2, n) for n in range(size)}


def worker_on_core(homeroom, number):
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, [cores[number % len(cores)]])
    try:
        return Worker(homeroom, "--jobs", 1)
    finally:
        os.sched_setaffinity(0, cores)


def seconds_for(spec, files, count, kills=False):
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        homeroom = Homeroom(folder)
        homeroom.env["HOMEROOM_DATABASE_URL"] = new_schema(os.environ["HOMEROOM_TEST_POSTGRES"])
        workers = [stack.enter_context(worker_on_core(homeroom, n)) for n in range(count)]
        homeroom.env["HOMEROOM_TASK_WORKERS"] = "0"
        server = stack.enter_context(Server(homeroom))
        api = server.http(server.token)
        request = run_request(api, {"homeroom.toml": spec}, files)
        start = time.perf_counter()
        path = "/runs/" + api.post("/runs", request, 202)["run_id"]
        while (run := api.get("/runs")["runs"][0])["status"] in ("queued", "running"):
            progress = run["progress"] or {}
            if kills and progress.get("text") == "Grading" and progress["done"] > len(files) / 3:
                next(
                    each for each in workers if bool(each.said("Helping")) == (kills == "helper")
                ).kill()
                kills = False
            time.sleep(0.1)
        seconds = time.perf_counter() - start
        results = api.get(path)["result"]["submissions"]
        full = results[0]["max_score"]
        earned = {f"s{n}": full * (n % 2) for n in range(len(files))}
        assert not kills and {each["id"]: each["score"] for each in results} == earned
        assert sql(homeroom, "SELECT COUNT(*) FROM results") == [[str(len(files))]]
        return seconds


def main():
    size = int(sys.argv[1]) if sys.argv[1:] else 5000
    python = python_class(size)
    for name, spec, files in (("Python", PYTHON, python), ("C", C, c_class(size // 5))):
        one, two = (seconds_for(spec, files, count) for count in (1, 2))
        print(f"{len(files)} in {name}: one worker {one:.1f} s, two {two:.1f} s ({one / two:.2f})")
    for victim in ("helper", "leader"):
        seconds = seconds_for(PYTHON, python, 3, kills=victim)
        print(
            f"{size} on three workers, the {victim} killed: {seconds:.1f} s, one right result each"
        )


if __name__ == "__main__":
    main()
