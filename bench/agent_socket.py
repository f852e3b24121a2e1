"""Times flows over the agent socket beside AutoGen: scripts/bench agent_socket

Both servers are warm, and get the same commands from the same client and the same fake model.
"""

import contextlib
import multiprocessing
import re
import socket
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from acceptance.agents import execute, node, who
from acceptance.serving import PATIENCE, RawClient, Server
from driver import Homeroom
from fakes import FakeModel

PEER = Path(__file__).with_name("peer_agent_socket.py")
RUNS = 15
STEPS = 64
CONNECTIONS = 64
CROWD_STEPS = 3
CROWD_DELAY = 0.05


class TimedModel(FakeModel):
    """Notes the time from each reply to the next request."""

    def __init__(self):
        super().__init__()
        self.respond = echo
        self.reset()

    def reset(self):
        self.calls, self.gaps, self._replied = [], [], None

    def arrive(self, request):
        if self._replied:
            self.gaps.append(time.perf_counter() - self._replied)

    def depart(self, request):
        self._replied = time.perf_counter()


def echo(call):
    """Names the agent and every connection that the prompt has a trace of."""
    return " ".join([who(call), *sorted(set(re.findall(r"client\d+", call.text)))])


@contextlib.contextmanager
def start_homeroom(homeroom):
    with Server(homeroom) as server:
        yield server.port, server.process.pid


@contextlib.contextmanager
def start_peer(homeroom):
    with homeroom.start(PEER, program=sys.executable, stderr=None) as process:
        try:
            yield int(process.stdout.readline()), process.pid
        finally:
            process.kill()


def run_flow(port, steps, client=0):
    """Returns the replies that arrived, and those that should have."""
    ids = [f"agent{number}_client{client}" for number in range(min(steps, 32))]
    flow = (ids * 2)[:steps]
    command = execute(*flow, nodes=[*map(node, ids)], user_question=f"From client{client}.")
    results = []
    with (
        contextlib.suppress(OSError, ValueError, AssertionError),
        socket.create_connection(("127.0.0.1", port), PATIENCE) as connection,
    ):
        raw = RawClient(connection, {"Host": "localhost"})
        results = raw.run(command).get("results", [])
        raw.send_close()
    return [result["content"] for result in results], [f"{id} client{client}" for id in flow]


def call_directly(port, key, bodies):
    """Parses nothing, so that all of a server's work counts as its own delay."""
    head = f"POST /v1/chat/completions HTTP/1.1\r\nAuthorization: Bearer {key}\r\n".encode()
    with socket.create_connection(("127.0.0.1", port)) as connection:
        for body in bodies:
            connection.sendall(b"%bContent-Length: %d\r\n\r\n%b" % (head, len(body), body))
            while not connection.recv(65536).endswith((b"}", b"0\r\n\r\n")):
                pass


def timed(model, work, *arguments):
    model.reset()
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, statistics.median(model.gaps), result


def report_steps(model, port, elsewhere):
    def repeat(calls):
        bodies = [call.request.body for call in calls]
        elsewhere.submit(call_directly, urlsplit(model.url).port, model.key, bodies).result()

    rows = []
    for _ in range(RUNS + 1):
        through, gap, (got, expected) = timed(model, run_flow, port, STEPS)
        assert got == expected
        direct, direct_gap, _ = timed(model, repeat, model.calls)
        rows.append([through, direct, (through - direct) / STEPS, gap, direct_gap])
    through, direct, step, gap, direct_gap = (
        1000 * statistics.median(column) for column in zip(*rows[1:], strict=True)
    )
    print(f"  {STEPS} steps: {through:.1f} ms; the same calls made directly: {direct:.1f} ms")
    print(f"  its own delay: {step:.2f} ms a step")
    print(f"  from a reply to the next request: {gap:.2f} ms; directly: {direct_gap:.2f} ms")


def report_crowd(model, port):
    def crowd():
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            return list(pool.map(lambda n: run_flow(port, CROWD_STEPS, n), range(CONNECTIONS)))

    model.delay = CROWD_DELAY
    runs = [timed(model, crowd) for _ in range(RUNS)]
    flows = [flow for *_, results in runs for flow in results]
    lost = sum(len(got) < len(expected) for got, expected in flows)
    mixed = sum(got != expected[: len(got)] for got, expected in flows)
    seconds = statistics.median(run[0] for run in runs)
    print(
        f"  {CONNECTIONS} connections, {CROWD_STEPS} steps of {CROWD_DELAY * 1000:.0f} ms each: "
        f"{seconds:.3f} s; of {len(flows)} flows, {mixed} mixed up and {lost} lost"
    )


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def main():
    for name, start in [("Homeroom", start_homeroom), ("AutoGen", start_peer)]:
        with tempfile.TemporaryDirectory() as folder, TimedModel() as model:
            homeroom = Homeroom(folder)
            homeroom.use_model(model)
            homeroom.env |= {
                # The peer has no limit on calls at once.
                "HOMEROOM_MODEL_CONCURRENCY": str(CONNECTIONS),
                "AUTOGEN_DISABLE_RUNTIME_TRACING": "true",
                "OTEL_SDK_DISABLED": "true",
            }
            # The direct calls get a process of their own, as each server has.
            elsewhere = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            with start(homeroom) as (port, pid), elsewhere:
                print(name)
                report_steps(model, port, elsewhere)
                report_crowd(model, port)
                print(f"  peak memory: {peak_megabytes(pid):.0f} MB")


if __name__ == "__main__":
    main()
