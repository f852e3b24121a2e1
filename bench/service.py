"""Loads the HTTP service with wrk beside FastAPI, and starts MCP: scripts/bench service [SECONDS]

The data folder is under build/, since /tmp may be in memory and tasks must reach a disk.
"""

import contextlib
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from acceptance.samples import CODING
from acceptance.serving import Http, Server
from driver import ROOT, Homeroom
from fakes import FakeCanvas, FakeGitHub

PEER = Path(__file__).with_name("peer_service.py")
SECONDS = int(sys.argv[1]) if sys.argv[1:] else 10
TASK_BYTES = 24_000
BUSY_TASKS = 8
SERVICE_DELAY = 0.05
MCP_STARTS = 15

REPORT = """
function done(summary, latency)
  local e = summary.errors
  io.write(string.format("\\n%f %f %f %d", summary.requests / summary.duration * 1e6,
    latency:percentile(99) / 1e3, latency.max / 1e3,
    e.connect + e.read + e.write + e.status + e.timeout))
end
"""
SUBMIT = """
wrk.method, wrk.body = "POST", '{"course_id": 1, "assignment_id": 5}'
wrk.headers["Content-Type"] = "application/json"
"""
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "0"},
}
OPENING = [
    {"id": 1, "method": "initialize", "params": HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def wrk(label, url, script=""):
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as file:
        print(script + REPORT, file=file, flush=True)
        command = ["wrk", "-t1", "-c16", f"-d{SECONDS}s", "--timeout=30s", "-s", file.name, url]
        output = subprocess.check_output(command, text=True)
    rate, p99, worst, errors = map(float, output.splitlines()[-1].split())
    assert not errors, output
    print(f"{label}: {rate:,.0f} a second, p99 {p99:.2f} ms, worst {worst:.1f} ms")
    return rate


def megabytes(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


@contextlib.contextmanager
def school(**settings):
    with (
        tempfile.TemporaryDirectory(dir=ROOT / "build") as folder,
        FakeCanvas() as canvas,
        FakeGitHub() as github,
    ):
        homeroom = Homeroom(folder)
        homeroom.env |= settings
        homeroom.use_canvas(canvas)
        homeroom.use_github(github)
        github.budget, github.write_budgets = None, []
        canvas.add_assignment(canvas.add_course(1), 5, description=CODING)
        yield homeroom, canvas, github


def report_peer():
    with (
        school() as (homeroom, *_),
        homeroom.start(PEER, program=sys.executable, stderr=None) as peer,
    ):
        try:
            url = f"http://127.0.0.1:{int(peer.stdout.readline())}"
            with Http(url) as client:
                client.get("/health")
            return wrk("FastAPI GET /health", url + "/health")
        finally:
            peer.kill()


def large_task(api):
    """A real task, whose request is padded to bring its status to TASK_BYTES."""
    task = api.task(course_id=1, evaluation_tool_name="")
    spare = TASK_BYTES - len(api.request("GET", "/tasks/" + task["task_id"]).content)
    # The request is echoed twice, and the padding has quotes to escape as prose would.
    task = api.task(course_id=1, evaluation_tool_name='some "words" ' * (spare // 30))
    assert task["status"] == "completed", task
    return "/tasks/" + task["task_id"]


def report_reads(peer_rate):
    with school() as (homeroom, canvas, github), Server(homeroom) as server:
        print(f"serve, idle: {megabytes(server.process.pid):.0f} MB")
        url, api = f"http://127.0.0.1:{server.http_port}", server.http()
        print(f"  {wrk('GET /health', url + '/health') / peer_rate:.1f} times FastAPI's")
        task = large_task(api)
        wrk(f"GET /tasks/{{id}}, {len(api.request('GET', task).content) / 1000:.0f} KB", url + task)

        def keep_busy(client):
            done = 0
            while not load.done():
                assignment = canvas.add_assignment(
                    1, name=f"{id(client)} {done}", description=CODING
                )
                submitted = client.post(
                    "/tasks", {"course_id": 1, "assignment_id": assignment["id"]}, 202
                )
                *_, last = client.events(f"/tasks/{submitted['task_id']}/events")
                assert last["status"] == "completed"
                done += 1
            return done

        canvas.delay = github.delay = SERVICE_DELAY
        with ThreadPoolExecutor(BUSY_TASKS + 1) as pool:
            load = pool.submit(wrk, f"GET /health while {BUSY_TASKS} tasks run", url + "/health")
            done = sum(pool.map(keep_busy, [server.http() for _ in range(BUSY_TASKS)]))
            load.result()
        print(f"  {done} tasks completed meanwhile")


def report_submissions():
    with school() as (homeroom, canvas, github), Server(homeroom) as server:
        canvas.delay = github.delay = SERVICE_DELAY
        url = f"http://127.0.0.1:{server.http_port}/tasks"
        wrk("POST /tasks, while the workers run them", url, SUBMIT)


def start_mcp(homeroom):
    start = time.perf_counter()
    with homeroom.start("mcp") as process:
        for message in OPENING:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=process.stdin, flush=True)
            reply = process.stdout.readline() if "id" in message else None
        seconds = time.perf_counter() - start
        assert json.loads(reply)["result"]["tools"]
        return 1000 * seconds, megabytes(process.pid)


def report_mcp():
    with school() as (homeroom, *_):
        runs = [start_mcp(homeroom) for _ in range(MCP_STARTS)]
    milliseconds, memory = map(statistics.median, zip(*runs, strict=True))
    print(f"MCP start to tools/list: {milliseconds:.1f} ms; idle: {memory:.0f} MB")


def main():
    report_reads(report_peer())
    report_submissions()
    report_mcp()


if __name__ == "__main__":
    main()
