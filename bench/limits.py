"""Goes just past each limit of docs/limits.md: scripts/bench limits [PYTEST ARGUMENTS…]

Runs the cases of tests/acceptance/test_limits*.py, and those here, which take gigabytes or minutes.
Prints the cases that cost the program the most CPU and memory. `-k "not minutes"` leaves out the
long waits.
"""

import gzip
import json
import os
import re
import resource
import select
import sys
import tarfile
from pathlib import Path

import pytest

from driver import ROOT, Homeroom
from fakes.server import FakeServer

ACCEPTANCE = ROOT / "tests/acceptance"
sys.path.insert(0, str(ACCEPTANCE))

from capping import GB, MB, announce, cap, lay_out, many, packed, pour, reply_on  # noqa: E402
from conftest import canvas, course, homeroom, library, model, serve  # noqa: E402, F401
from grading import call, toml  # noqa: E402
from samples import only  # noqa: E402
from serving import Server, wait_until  # noqa: E402

# ruff: noqa: F811

RIGHT = "def f(): return 1\n"
HOG = "python3 -c \"import time; a = b'x' * ({} << 20); time.sleep(9)\""


@pytest.fixture(autouse=True)
def capped(homeroom):
    cap(homeroom, GB)


def patiently(homeroom, *arguments):
    """For a command that outlasts the driver's own wait. Gives its output and its errors."""
    with homeroom.start(*arguments) as process:
        try:
            return process.communicate("", timeout=2400)
        finally:
            process.kill()


def graded(homeroom, spec, files):
    lay_out(homeroom.folder, {"class/ann.py": RIGHT} | files)
    output, errors = patiently(homeroom, "grade", spec, "class", "--json")
    assert output, errors
    return only(json.loads(output)["submissions"])


def autograder(commands, **files):
    return {"spec.zip": packed({"run_autograder": f"#!/bin/sh\n{commands}\n"} | files)}


def tar_of_zeros(sizes):
    """Gzip members may be joined, so one megabyte is compressed only once."""
    megabyte, parts = gzip.compress(bytes(MB)), []
    for number, size in enumerate(sizes):
        entry = tarfile.TarInfo(f"{number}.py")
        entry.size = size
        rest = size % MB + -size % tarfile.BLOCKSIZE
        parts += [gzip.compress(entry.tobuf()), megabyte * (size // MB), gzip.compress(bytes(rest))]
    return b"".join([*parts, gzip.compress(bytes(2 * tarfile.BLOCKSIZE))])


@pytest.mark.parametrize(
    ("name", "make_archive", "limit"),
    [
        ("class.tar.gz", lambda: tar_of_zeros([32 * MB] * 128 + [1]), "4096 MB"),
        ("class.zip", lambda: packed(many(100_001)), "100000 files"),
    ],
    ids=["size", "count"],
)
def test_a_classs_archive_past_a_limit_is_refused(homeroom, course, name, make_archive, limit):
    course.spec(toml(call("f()", "1")))
    lay_out(homeroom.folder, {name: make_archive()})
    assert limit in homeroom.fails("grade", "spec", name)


def test_a_build_past_2_gb_fails(homeroom):
    cap(homeroom, 3 * GB)
    spec = {"spec/homeroom.toml": toml({"stdout": ""}, build=HOG.format(2049))}
    result = graded(homeroom, "spec", spec)
    assert result["score"] == 0 and "2048 MB" in json.dumps(result), result


def test_a_build_past_60_seconds_fails(homeroom):
    spec = {"spec/homeroom.toml": toml({"stdout": ""}, build="while :; do :; done")}
    result = graded(homeroom, "spec", spec)
    assert result["score"] == 0 and "60 s" in json.dumps(result), result


def test_a_classroom_test_past_2_gb_fails(homeroom):
    cap(homeroom, 3 * GB)
    tests = {"tests": [{"name": "hog", "run": HOG.format(2049), "points": 1}]}
    result = graded(homeroom, "autograding.json", {"autograding.json": json.dumps(tests)})
    test = only(result["tests"])
    assert test["status"] == "memory_limit" and "2048 MB" in test["message"], test


def test_an_autograder_past_1_gb_gives_no_grade(homeroom):
    cap(homeroom, 2 * GB)
    result = graded(homeroom, "spec.zip", autograder(HOG.format(1025)))
    assert result["status"] == "not_graded" and "1024 MB" in result["reason"], result


def test_an_autograder_past_10_minutes_gives_no_grade(homeroom):
    result = graded(homeroom, "spec.zip", autograder("sleep 630"))
    assert result["status"] == "not_graded" and "600 s" in result["reason"], result


def test_a_file_that_takes_past_20_seconds_to_parse_is_not_graded(homeroom):
    """Python's scanner reads to the end of these comments from each line of them."""
    rule = {"name": "no sort", "forbid_calls": ["sorted"]}
    files = {
        "spec/homeroom.toml": toml(call("f()", "1"), rules=[rule]),
        "class/ann.py": "def f():\n    x = 1\n" + "    # '''\n" * 100_000 + "    return x\n",
    }
    result = graded(homeroom, "spec", files)
    assert result["status"] == "not_graded" and "20 s" in result["reason"], result


def test_a_model_file_past_1_gb_leaves_search_by_keywords(homeroom, library):
    library.ingest("a.md", "A heap.")
    with FakeServer() as hub:
        hub.fail("GET", ".*", 200, bytes(GB + 1), times=None)
        del homeroom.env["HOMEROOM_EMBEDDING_MODEL"]
        homeroom.env["HF_ENDPOINT"] = hub.url
        assert len(library.search("heap")) == 1
    assert "1024 MB" in only(library.last["warnings"])


def test_bodies_past_1_gb_in_all_are_refused(homeroom, serve):
    cap(homeroom, 2 * GB)
    server = serve(STOP_SECONDS=0.1)
    senders = [announce(server, "/courses/1/documents/ingest", 205 * MB) for _ in range(5)]
    for connection, more in zip(senders, (5, 0, 0, 0, 0), strict=True):
        pour(connection, GB // 5 + more)
    status, text = reply_on(wait_until(lambda: select.select(senders, [], [], 0)[0])[0])
    assert status == 503 and "1024 MB" in text, text


def test_the_4097th_connection_closes_the_oldest_idle_one(serve):
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (10_000, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    server, watch = serve(HTTP_HEADER_SECONDS=600), select.poll()
    idle = [server.tcp(port=server.http_port) for _ in range(4097)]
    for connection in idle:
        watch.register(connection, select.POLLIN)
    assert idle[0].recv(1) == b"" and len(watch.poll(0)) == 1


def test_a_connection_that_is_idle_past_75_seconds_is_closed(serve):
    server = serve()
    connection = server.tcp(port=server.http_port)
    connection.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert reply_on(connection)[0] == 200
    connection.settimeout(150)
    assert connection.recv(1) == b""


def test_a_service_that_is_silent_for_minutes_is_given_up_on(homeroom, canvas):
    for skip in range(4):
        canvas.hold(skip=skip)
    _, errors = patiently(homeroom, "list-courses")
    assert "30 s" in errors and len(canvas.requests) == 4, errors


class Meter:
    """A pytest plugin that notes each case's costliest process outside the sandbox."""

    def __init__(self):
        self.seconds, self.megabytes = {}, {}

    def note(self, case, seconds, kilobytes):
        self.seconds[case] = max(self.seconds.get(case, 0), seconds)
        self.megabytes[case] = max(self.megabytes.get(case, 0), kilobytes / 1024)

    @pytest.fixture(autouse=True)
    def measured(self, request, tmp_path, monkeypatch):
        case, log = request.node.name, tmp_path / ".usage"
        start, stop = Homeroom.start, Server.stop

        def start_timed(homeroom, *arguments, program=None, **streams):
            # `time` would not pass a signal on to a server.
            if arguments[0] == "serve":
                return start(homeroom, *arguments, program=program, **streams)
            timed = ("-qao", log, "-f", "%U %S %M", program or homeroom.program, *arguments)
            return start(homeroom, *timed, program="/usr/bin/time", **streams)

        def stop_measured(server, *how):
            if server.process.poll() is None:
                process = Path(f"/proc/{server.process.pid}")
                ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:15]
                if peak := re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text()):
                    self.note(case, sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(peak[1]))
            stop(server, *how)

        monkeypatch.setattr(Homeroom, "start", start_timed)
        monkeypatch.setattr(Server, "stop", stop_measured)
        yield
        for line in log.read_text().splitlines() if log.exists() else []:
            user, system, peak = map(float, line.split())
            self.note(case, user + system, peak)

    def pytest_terminal_summary(self, terminalreporter):
        for title, figures in (("CPU seconds", self.seconds), ("Peak MB", self.megabytes)):
            terminalreporter.section(title)
            for case in sorted(figures, key=figures.get, reverse=True)[:8]:
                terminalreporter.line(f"{figures[case]:8.1f}  {case}")


if __name__ == "__main__":
    files = [*map(str, sorted(ACCEPTANCE.glob("test_limits*.py"))), __file__]
    sys.exit(pytest.main(["--quiet", *files, *sys.argv[1:]], plugins=[Meter()]))
