"""Just past each limit of docs/limits.md on the server and its users, under a memory cap."""

import contextlib
import json
import select
import sqlite3

import pytest

from agents import execute, initialize, script
from capping import GB, KB, MB, announce, cap, cases, pour, reply_on
from fakes.agent import FakeAgent, sdk_server, tool_result
from grading import call, toml
from hosting import grade, run_request, submit
from samples import CODING
from serving import reached, wait_until

INGEST = "/courses/1/documents/ingest"
JSON = "application/json"


@pytest.fixture(autouse=True)
def capped(homeroom):
    cap(homeroom, GB)


@cases(
    ("size", "lines", "status"),
    {"at": (16 * KB, 1, 200), "past": (16 * KB + 1, 1, 431), "in lines": (16 * KB + 1, 160, 431)},
)
def test_headers_may_reach_16_kb_but_not_pass_it(serve, size, lines, status):
    server, start = serve(), "GET /health HTTP/1.1\r\nHost: localhost\r\n"
    start += f"X-Short: {'x' * 89}\r\n" * (lines - 1) + "X-Last: "
    connection = server.tcp(port=server.http_port)
    connection.sendall((start.ljust(size - 4, "x") + "\r\n\r\n").encode())
    found, text = reply_on(connection)
    assert found == status and (status == 200 or "16 KB" in text)


@pytest.mark.parametrize("path", ["/mcp", INGEST])
def test_a_json_body_with_a_file_past_16_mb_is_refused_unread(serve, path):
    status, text = reply_on(announce(serve(), path, 16 * MB + 1, kind=JSON))
    assert status == 413 and "16 MB" in text


@cases(
    ("fields", "limit"),
    {
        "values": ({"junk": [0] * 49_999}, "50000 values"),
        "a text field": ({"language": "x" * (16 * KB + 1)}, "16384 bytes"),
    },
)
def test_json_past_a_limit_is_refused(serve, fields, limit):
    assert limit in json.dumps(serve().http().post("/plan", {"course_id": 1} | fields, 422))


def test_commas_in_text_are_not_counted_as_values(canvas, serve):
    canvas.add_assignment(1, description=CODING)
    serve().http().post("/plan", {"course_id": 1} | dict.fromkeys("abcd", "," * 13_000))


def test_a_text_field_of_a_form_past_16_kb_is_refused(serve):
    form = {"files": {"file": ("a.md", "Heaps")}, "data": {"document_name": "x" * (16 * KB + 1)}}
    assert "16384 bytes" in json.dumps(serve().http().post(INGEST, status=422, **form))


def test_a_connection_past_half_the_descriptors_closes_the_oldest_idle_one(homeroom, serve):
    cap(homeroom, GB, "--nofile=128")
    server, idle = serve(), []
    for _ in range(65):
        idle.append(server.tcp(port=server.http_port))
        idle[-1].sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert reply_on(idle[-1])[0] == 200
    assert idle[0].recv(1) == b"" and select.select(idle, [], [], 0)[0] == idle[:1]


def test_a_connection_past_half_the_descriptors_is_closed_when_none_is_idle(homeroom, serve):
    cap(homeroom, GB, "--nofile=128")
    server, busy = serve(HTTP_HEADER_SECONDS=600), []
    for _ in range(64):
        busy.append(announce(server, "/plan", 2, "Expect: 100-continue", kind=JSON))
        assert b"100 Continue" in busy[-1].recv(100)
    assert server.tcp(port=server.http_port).recv(1) == b""
    assert not select.select(busy, [], [], 0)[0]
    for connection in busy:
        connection.close()


def test_bodies_that_are_only_announced_take_no_memory(serve):
    server = serve(STOP_SECONDS=0.1)
    for _ in range(5):
        connection = announce(server, INGEST, 256 * MB, "Expect: 100-continue")
        assert b"100 Continue" in connection.recv(100)
        connection.sendall(b"--x")
    assert server.http().post(INGEST, files={"file": ("a.md", "Heaps " * 20_000)})
    connection.setblocking(False)
    with pytest.raises(BlockingIOError):
        connection.recv(1)


def test_a_client_that_leaves_64_mb_unread_is_dropped(serve, model):
    script(model, a=["x" * (33 * MB)])
    server = serve(SOCKET_CONNECTIONS=1)
    server.raw().send(initialize("a"), execute("a"))
    wait_until(lambda: server.raw().status == 101)


def test_text_past_1_mb_is_a_download(serve):
    server, filler = serve(), "#" * 99 + "\n"
    api = server.http(server.token)
    sizes = {"small.py": 5000, "code.py": 5500, "data.txt": 5600}
    work = {f"ann/{name}": filler * lines for name, lines in sizes.items()}
    run = grade(api, submissions=work | {"bob.py": ""})
    files = api.get(f"/runs/{run['run_id']}/submissions/ann")["files"]
    assert {each["path"]: (bool(each["text"]), "media_type" in each) for each in files} == {
        "small.py": (True, False),
        "code.py": (False, True),
        "data.txt": (False, True),
    }


def test_the_50th_crash_fails_a_task(homeroom, canvas, github, serve):
    homeroom.env["HOMEROOM_DATA_DIR"] = str(homeroom.folder)
    server, hold = serve(), canvas.hold()
    task = submit(server.http())
    reached(hold)
    server.kill()
    store = sqlite3.connect(homeroom.folder / "homeroom.sqlite3")
    with contextlib.closing(store), store:
        store.execute("UPDATE tasks SET interruptions = 49")
    state = serve().http().finished(task)
    assert state["status"] == "failed" and "50 times" in state["error"]["message"], state


def test_a_remote_agents_reply_past_4_mb_fails_its_step(homeroom, canvas, github, serve):
    canvas.add_assignment(1, description=CODING)
    with sdk_server() as sdk, FakeAgent(sdk) as agent:
        agent.result = tool_result("x" * 4 * MB)
        homeroom.env["DELEGATION_ALLOWED_CONNECTION_URLS"] = agent.url
        server = serve()
        request = {"enable_delegated_execution": True, "execution_connection_url": agent.url}
        result = server.http(server.token).post("/create", {"course_id": 1} | request)
    step = result["details"]["delegated_execution"]
    assert step["status"] == "failed" and "4 MB" in json.dumps(step), step


class TestASignedInUser:
    def test_may_have_32_requests_at_once(self, school):
        school.start(TASK_WORKERS=0)
        ann, bob = school.sign_in("ann"), school.sign_in("bob")
        events = submit(ann) + "/events"
        with contextlib.ExitStack() as streams:
            for _ in range(32):
                assert streams.enter_context(ann.request("GET", events, stream=True)).ok
            refusal = ann.get("/tasks", status=429)
            assert bob.get("/tasks")
        assert "32" in json.dumps(refusal)

    def test_may_have_5_runs_that_have_not_ended(self, school):
        school.start(TASK_WORKERS=0)
        ann = school.sign_in(role="teacher")
        for _ in range(5):
            ann.post("/runs", run_request(ann), 202)
        assert "5 runs" in json.dumps(ann.post("/runs", run_request(ann), 429))

    @cases(
        ("limits", "limit"),
        {
            "memory": ({"memory_mb": 5121}, "5120 MB"),
            "disk": ({"disk_mb": 5121}, "5120 MB"),
            "time": ({"wall_seconds": 1801}, "1800 seconds"),
        },
    )
    def test_may_not_give_a_test_more_than_the_server_allows(self, school, limits, limit):
        spec = {"homeroom.toml": toml(call("f()", "1"), limits=limits)}
        run = grade(school.sign_in(role="teacher"), spec)
        assert run["status"] == "failed" and limit in run["error"]["message"]

    def test_may_send_256_mb_at_once(self, school):
        ann = school.sign_in(role="teacher")
        cookie = "Cookie: cga_session=" + ann.cookies["cga_session"]
        both = [announce(school.server, INGEST, 129 * MB, cookie) for _ in range(2)]
        for connection, size in zip(both, (128 * MB, 128 * MB + 1), strict=True):
            pour(connection, size)
        status, text = reply_on(wait_until(lambda: select.select(both, [], [], 0)[0])[0])
        for connection in both:
            connection.close()
        assert status == 503 and "256 MB" in text, text

    def test_loses_the_oldest_of_21_sessions(self, school):
        oldest, second, *_ = [school.sign_in() for _ in range(21)]
        oldest.get("/tasks", status=401)
        second.get("/tasks")

    def test_may_have_20_api_tokens(self, school):
        ann = school.sign_in()
        for _ in range(20):
            ann.post("/account/tokens", {"name": "script"})
        assert "20 API tokens" in json.dumps(ann.post("/account/tokens", {"name": "script"}, 429))

    def test_may_have_a_token_for_366_days(self, school):
        ann = school.sign_in()
        ann.post("/account/tokens", {"name": "script", "days": 366})
        refusal = ann.post("/account/tokens", {"name": "script", "days": 367}, 400)
        assert "366 days" in json.dumps(refusal)
