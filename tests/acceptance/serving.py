"""A running `homeroom serve`, a client of its HTTP API, and two of its socket."""

import contextlib
import json
import re
import signal
import socket
import struct
import tempfile
import threading
import time
from functools import partialmethod

import requests
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from driver import SYSTEM

# Only a test that is going to fail waits this long.
PATIENCE = 90
ENDINGS = ("execution_complete", "execution_failed")
CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10


def wait_until(condition):
    """For a change that nothing announces."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def reached(hold):
    assert hold.reached.wait(PATIENCE), "the call was never made"
    return hold.request


def types(messages):
    return [message["type"] for message in messages]


def frame(opcode, payload=b"", last=True):
    size = len(payload)
    if size < 126:
        length = bytes([128 | size])
    else:
        length = struct.pack(*(("!BH", 254) if size < 65536 else ("!BQ", 255)), size)
    # A mask of zeros leaves the payload as it is.
    return bytes([last << 7 | opcode]) + length + bytes(4) + payload


def await_exit(process, log_reader):
    with process:
        try:
            process.wait(PATIENCE)
        finally:
            process.kill()
            log_reader.join()


class Server(contextlib.ExitStack):
    """Leaving the block closes every client, and checks that the server then stops cleanly."""

    def __init__(self, homeroom, *flags, command=("serve", "--socket-port", 0)):
        super().__init__()
        self.process = homeroom.start(*command, "--port", 0, *flags)
        self.log = []
        watchdog = threading.Timer(PATIENCE, self.process.kill)
        watchdog.start()
        self.http_url = self._announced("HTTP on")
        self.url = self._announced("Agent socket on")
        watchdog.cancel()
        self.port = int(self.url.rpartition(":")[2])
        self.http_port = int(self.http_url.rpartition(":")[2])
        printed = re.search(r"\?token=(\S+)", "".join(self.log))
        self.token = printed and printed[1]
        self._killed = False
        self._reader = threading.Thread(target=self.log.extend, args=[self.process.stderr])
        self._reader.start()
        self.callback(self.stop)

    def http(self, token=None):
        # Only Linux says whose a connection is.
        own = self.token if SYSTEM != "linux" else None
        return self.enter_context(Http(self.http_url, token or own))

    def connect(self, **options):
        if SYSTEM != "linux":
            options["additional_headers"] = {"Authorization": f"Bearer {self.token}"}
        opened = connect(
            self.url, proxy=None, max_size=None, max_queue=None, close_timeout=1, **options
        )
        return Client(self.enter_context(opened))

    def tcp(self, host="127.0.0.1", port=None):
        opened = self.enter_context(socket.create_connection((host, port or self.port), PATIENCE))
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return opened

    def raw(self, headers=None, host="127.0.0.1", early=b""):
        headers = {"Host": f"localhost:{self.port}"} | (headers or {})
        client = RawClient(self.tcp(host), headers, early)
        self.callback(client.drop)
        return client

    def kill(self):
        self._killed = True
        self.stop(signal.SIGKILL)

    def stop(self, how=signal.SIGINT if SYSTEM == "windows" else signal.SIGTERM):
        self.process.send_signal(how)
        await_exit(self.process, self._reader)
        assert self._killed or self.process.returncode == 0, "".join(self.log)

    def _announced(self, what):
        for line in self.process.stderr:
            self.log.append(line)
            if found := re.search(rf"{what} (\S+)", line):
                return found[1]
        raise AssertionError("the server did not start:\n" + "".join(self.log))


class Worker(contextlib.AbstractContextManager):
    """A `homeroom worker` with a data folder of its own, if the store is not in it."""

    def __init__(self, homeroom, *flags):
        usual = homeroom.env
        if "HOMEROOM_DATABASE_URL" in usual:
            homeroom.env = usual | {"HOMEROOM_DATA_DIR": tempfile.mkdtemp(dir=homeroom.folder)}
        self.process, homeroom.env = homeroom.start("worker", *flags), usual
        self.log = [self.process.stderr.readline()]
        assert "Waiting for tasks" in self.log[0], self.log
        self._reader = threading.Thread(target=self.log.extend, args=[self.process.stderr])
        self._reader.start()

    def __exit__(self, failed, *_):
        self.process.send_signal(signal.SIGCONT)
        self.process.terminate()
        await_exit(self.process, self._reader)
        assert failed or self.process.returncode == self.expected_code, "".join(self.log)

    expected_code = 0

    def kill(self):
        self.expected_code = -signal.SIGKILL
        self.process.kill()
        self.process.wait()

    def said(self, pattern):
        return re.search(pattern, "".join(self.log))


class Http(contextlib.AbstractContextManager):
    """One caller, with their own cookies. `get` and its kin check the status and give the JSON."""

    def __init__(self, url, token=None):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False
        self.cookies, self.headers = self.session.cookies, self.session.headers
        if token:
            self.headers["Authorization"] = f"Bearer {token}"

    def __exit__(self, *_):
        self.session.close()

    def request(self, method, path, **options):
        defaults = {"timeout": PATIENCE, "allow_redirects": False}
        return self.session.request(method, self.url + path, **defaults | options)

    def call(self, method, path, json=None, status=200, **options):
        reply = self.request(method, path, json=json, **options)
        assert reply.status_code == status, f"{method} {path}: {reply.status_code} {reply.text}"
        return reply.json()

    get = partialmethod(call, "GET")
    post = partialmethod(call, "POST")
    put = partialmethod(call, "PUT")
    delete = partialmethod(call, "DELETE")

    def finished(self, path):
        """The task or run at `path`, once it has completed or failed."""

        def ended():
            state = self.get(path)
            return state["status"] in ("completed", "failed") and state

        return wait_until(ended)

    def events(self, path):
        """Yields the data of each server-sent `status` event, until the stream ends."""
        with self.request("GET", path, stream=True) as reply:
            assert reply.status_code == 200, reply.text
            assert reply.headers["Content-Type"].startswith("text/event-stream")
            fields, deadline = {}, time.monotonic() + PATIENCE
            for line in reply.iter_lines(chunk_size=1):
                assert time.monotonic() < deadline, "the stream never ended"
                name, _, value = line.decode().partition(":")
                fields[name] = value.strip()
                if not line:
                    if fields.get("event") == "status":
                        yield json.loads(fields["data"])
                    fields = {}

    def task(self, **request):
        """Submits a task and gives its last state."""
        return self.finished("/tasks/" + self.post("/tasks", request, 202)["task_id"])


class Conversation:
    """What both clients can do, given `write` and a `receive` that returns None at the end."""

    def send(self, *messages):
        for message in messages:
            self.write(message if isinstance(message, str) else json.dumps(message))

    def ask(self, message):
        self.send(message)
        return self.receive()

    def through(self, *wanted):
        """Every message up to and including the next of a wanted type."""
        seen = []
        while not seen or seen[-1]["type"] not in wanted:
            assert not seen or seen[-1]["type"] not in ENDINGS, f"no {wanted} in {seen}"
            seen.append(self.receive())
            assert seen[-1], f"closed with no {wanted} in {seen}"
        return seen

    def next(self, *wanted):
        return self.through(*wanted)[-1]

    def ending(self):
        return self.next(*ENDINGS)

    def run(self, *messages):
        self.send(*messages)
        return self.next(*ENDINGS, "error")

    def rest(self):
        return list(iter(self.receive, None))


class Client(Conversation):
    def __init__(self, connection):
        self.connection = connection
        self.write = connection.send

    def receive(self):
        try:
            return json.loads(self.connection.recv(PATIENCE))
        except ConnectionClosed:
            return None


class RawClient(Conversation):
    """Speaks frames, for what a well-behaved library will not do or show."""

    def __init__(self, connection, headers, early=b""):
        self.connection = connection
        headers |= {
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": 13,
            "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
        }
        lines = ["GET / HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
        connection.sendall("\r\n".join([*lines, "", ""]).encode() + early)
        self._input = connection.makefile("rb")
        self.status = int(self._input.readline().split()[1])
        while self._input.readline().strip():
            pass

    def write(self, text):
        self.write_frame(TEXT, text.encode())

    def write_frame(self, opcode, payload=b"", last=True):
        self.connection.sendall(frame(opcode, payload, last))

    def send_close(self):
        self.write_frame(CLOSE, struct.pack("!H", 1000))

    def drop(self):
        self._input.close()
        self.connection.close()

    def read_frame(self):
        first, size = self._input.read(2)
        if size >= 126:
            size = int.from_bytes(self._input.read(2 if size == 126 else 8), "big")
        opcode, payload = first & 15, self._input.read(size)
        return opcode, payload if first & 128 else payload + self.read_frame()[1]

    def receive(self):
        opcode, payload = self.read_frame()
        if opcode in (PING, PONG):
            return self.receive()
        assert opcode in (TEXT, CLOSE)
        return json.loads(payload) if opcode == TEXT else None
