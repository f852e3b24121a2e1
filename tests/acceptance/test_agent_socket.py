"""The socket itself: framing, closing, rosters, who may connect, and limits."""

import json
import random
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from agents import contents, execute, hold, initialize, node, script, who
from serving import (
    BINARY,
    CLOSE,
    CONTINUATION,
    ENDINGS,
    PING,
    PONG,
    TEXT,
    frame,
    reached,
    types,
    wait_until,
)

TOKEN = "a-token-of-some-length"
ONE_TURN = ["execution_started", "agent_started", "agent_response", "execution_complete"]
AWKWARD = '}{ ][ \\" \\\\" "quoted" \\ é 数 😀 \n\t {"action": "initialize"} \\'


@pytest.fixture(autouse=True)
def scripted(model):
    script(model)


def codes(messages):
    return [message.get("code", message["type"]) for message in messages]


def nested(depth):
    """A valid command whose brackets go this deep."""
    padding = "[" * (depth - 1) + "]" * (depth - 1)
    return json.dumps(initialize("a") | {"padding": json.loads(padding)})


def sized(size):
    """A valid command of this many bytes."""
    bare = len(json.dumps(initialize("a") | {"padding": ""}))
    return json.dumps(initialize("a") | {"padding": "x" * (size - bare)})


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


# Framing


def test_a_reply_is_one_compact_object_in_one_text_message(serve):
    client = serve().raw()
    client.send(initialize("a", "b"))
    opcode, payload = client.read_frame()
    reply = json.loads(payload)
    assert (opcode, payload.decode().strip()) == (TEXT, json.dumps(reply, separators=(",", ":")))
    assert (reply["type"], reply["agents"]) == ("initialized", ["a", "b"])
    assert reply["expires_in_seconds"] == 30 * 60


@pytest.mark.parametrize(
    "cut",
    [
        pytest.param(lambda a, b: [a + b], id="joined"),
        pytest.param(lambda a, b: [f" \r\n{a}\n\t\n{b}\n"], id="amid whitespace"),
        pytest.param(lambda a, b: f"{a}\n{b}".splitlines(keepends=True), id="by line"),
        pytest.param(lambda a, b: list(a + b), id="by character"),
        pytest.param(lambda a, b: ["", a[:9], "", a[9:] + b[:9], b[9:]], id="straddling"),
        pytest.param(lambda a, b: ["\ufeff" + a, "\n\ufeff" + b], id="after byte order marks"),
    ],
)
def test_text_messages_are_read_as_one_stream(serve, cut):
    client = serve().connect()
    client.send(*cut(json.dumps(initialize("a"), indent=2), json.dumps(execute("a"), indent=2)))
    assert types(client.through(*ENDINGS)) == ["initialized", *ONE_TURN]


def test_a_payload_cut_anywhere_arrives_whole(serve, model):
    client = serve().connect()
    for seed in range(60):
        chance = random.Random(seed)
        question = "".join(chance.choices(AWKWARD.split(" "), k=20)) + str(seed)
        style = {"indent": chance.choice([None, 1]), "ensure_ascii": chance.random() < 0.5}
        commands = [initialize("a"), execute("a", user_question=question)]
        text = "".join(json.dumps(command, **style) for command in commands)
        cuts = [0, *sorted(chance.sample(range(len(text)), chance.randint(1, 80))), len(text)]
        client.send(*(text[start:end] for start, end in zip(cuts, cuts[1:], strict=False)))
        assert types(client.through(*ENDINGS)) == ["initialized", *ONE_TURN], seed
        assert question.strip() in model.calls[-1].text, seed


def test_a_message_may_be_fragmented_inside_a_character_and_around_a_ping(serve):
    client = serve().raw()
    payload = json.dumps(initialize("数"), ensure_ascii=False).encode()
    middle = payload.index("数".encode()) + 1
    client.write_frame(TEXT, payload[:middle], last=False)
    client.write_frame(PING, b"between")
    client.write_frame(CONTINUATION, payload[middle:])
    assert client.read_frame() == (PONG, b"between")
    assert client.receive()["agents"] == ["数"]


def test_frames_cut_anywhere_keep_their_close_for_last(serve):
    server = serve()
    for seed in range(30):
        chance = random.Random(seed)
        # The second byte of this letter is also the first of a Close frame.
        padding = {"padding": "ш" * chance.choice([0, 40, 40_000])}
        commands = [initialize("a") | padding, execute("a") | padding]
        texts = [json.dumps(command, ensure_ascii=False).encode() for command in commands]
        data = b"".join([frame(TEXT, texts[0]), frame(PING), frame(TEXT, texts[1]), frame(CLOSE)])
        cuts = sorted({*range(seed % 12), *chance.sample(range(len(data)), 40), len(data) - 1})
        client = server.raw(early=data[: cuts[0]])
        for start, end in zip(cuts, [*cuts[1:], None], strict=True):
            client.connection.sendall(data[start:end])
        assert types(client.rest()) == ["initialized", *ONE_TURN], seed


def test_frames_sent_along_with_the_handshake_are_read(serve):
    command = json.dumps(execute("a", nodes=[node("a")])).encode()
    assert types(serve().raw(early=frame(TEXT, command) + frame(CLOSE)).rest()) == ONE_TURN


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        pytest.param(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", 426, id="plain HTTP"),
        pytest.param(b'{"action": "initialize"}\r\n\r\n', 400, id="bare JSON"),
        pytest.param(b"\x16\x03\x01\x00\x05hello", 400, id="TLS"),
    ],
)
def test_a_client_that_is_no_websocket_is_turned_away_and_a_silent_one_ignored(serve, sent, status):
    server = serve()
    server.tcp()
    stranger = server.tcp()
    stranger.sendall(sent)
    assert stranger.recv(12) == b"HTTP/1.1 %d" % status
    assert server.connect().ask(initialize("a"))["type"] == "initialized"


@pytest.mark.parametrize(
    "broken",
    [
        "hello",
        "}",
        "{]",
        '{"action": initialize}',
        "{'action': 'initialize'}",
        '{"action": "initialize",}',
        '{"action": "a line\nbreak"}',
        '{"wrapper" ' + json.dumps(initialize("a")) + "}",
    ],
)
def test_broken_json_gets_one_error_and_nothing_after_it_is_obeyed(serve, broken):
    server = serve()
    client = server.connect()
    client.send(broken + json.dumps(initialize("a")))
    assert codes(client.rest()) == ["invalid_json"]
    assert server.connect().ask(execute("a"))["code"] == "not_initialized"


def test_a_run_finishes_before_broken_json_closes_the_connection(serve, model):
    client, held = serve().connect(), hold(model, "a")
    client.send(initialize("a"), execute("a"))
    reached(held)
    client.send("{]")
    assert client.next("error")["code"] == "invalid_json"
    held.release()
    assert types(client.rest()) == ["agent_response", "execution_complete"]


def test_an_object_unfinished_at_close_is_reported(serve):
    client = serve().raw()
    client.send(initialize("a"), '{"action": "exec')
    client.send_close()
    assert codes(client.rest()) == ["initialized", "invalid_json"]


def test_only_an_unfinished_object_runs_out_of_time(serve):
    server = serve(SOCKET_OBJECT_SECONDS=0.2)
    idle, stalled = server.connect(), server.connect()
    idle.ask(json.dumps(initialize("a")) + "\n")
    stalled.send('{"action":')
    assert codes(stalled.rest()) == ["invalid_json"]
    assert idle.run(execute("a"))["type"] == "execution_complete"


@pytest.mark.parametrize(
    ("settings", "make", "limit"),
    [
        ({}, sized, 1024 * 1024),
        ({}, nested, 32),
        ({"SOCKET_OBJECT_BYTES": 500}, sized, 500),
        ({"SOCKET_OBJECT_DEPTH": 5}, nested, 5),
    ],
)
def test_an_object_may_reach_a_limit_but_not_pass_it(serve, settings, make, limit):
    client = serve(**settings).connect()
    for _ in range(2):
        assert client.ask(make(limit))["type"] == "initialized"
    client.send(make(limit + 1))
    assert codes(client.rest()) == ["too_large"]


def test_the_size_limit_is_for_an_object_and_not_for_a_message(serve):
    client = serve(SOCKET_OBJECT_BYTES=500).connect()
    client.send(sized(400) * 3)
    assert types(client.receive() for _ in range(3)) == ["initialized"] * 3
    client.send('{"padding": "', "x" * 300, "x" * 300)
    assert codes(client.rest()) == ["too_large"]


@pytest.mark.parametrize(
    ("opcode", "payload", "last"),
    [
        pytest.param(TEXT, b'{"action": "\xff"}', True, id="not UTF-8"),
        pytest.param(BINARY, b"\x00\x01", True, id="not text"),
        pytest.param(CONTINUATION, b"{}", True, id="continuing nothing"),
        pytest.param(3, b"", True, id="unknown opcode"),
        pytest.param(PING, b"x" * 126, True, id="long ping"),
        pytest.param(PING, b"", False, id="fragmented ping"),
    ],
)
def test_a_bad_frame_closes_its_own_connection_only(serve, opcode, payload, last):
    server = serve()
    good, bad = server.connect(), server.raw()
    bad.write_frame(opcode, payload, last)
    # A binary frame is sound, so it is answered. The others break the protocol.
    assert types(bad.rest()) == (["error"] if opcode == BINARY else [])
    assert good.ask(initialize("a"))["type"] == "initialized"


# Commands


def with_node(**fields):
    return {"action": "initialize", "nodes": [node("b") | fields]}


def without(message, field):
    return {name: value for name, value in message.items() if name != field}


REFUSED = [
    ({}, "invalid_request"),
    ([initialize("b")], "invalid_request"),
    ({"action": "dance"}, "invalid_request"),
    ({"action": 7}, "invalid_request"),
    ({"type": "initialize", "nodes": [node("b")]}, "invalid_request"),
    ({"action": "initialize"}, "invalid_request"),
    (initialize(), "invalid_request"),
    (initialize("b", "b"), "invalid_request"),
    (initialize() | {"nodes": node("b")}, "invalid_request"),
    (initialize() | {"nodes": ["b"]}, "invalid_request"),
    (initialize() | {"nodes": [without(node("b"), "id")]}, "invalid_request"),
    (initialize() | {"nodes": [without(node("b"), "system_message")]}, "invalid_request"),
    (with_node(id=""), "invalid_request"),
    (with_node(id=7), "invalid_request"),
    (with_node(name=["B"]), "invalid_request"),
    (with_node(feedback_enabled="true"), "invalid_request"),
    (initialize(*map(str, range(33))), "too_large"),
    (without(execute("a"), "user_question"), "invalid_request"),
    (without(execute("a"), "execution_flow"), "invalid_request"),
    (execute("a", user_question=7), "invalid_request"),
    (execute(execution_flow="a"), "invalid_request"),
    (execute(), "invalid_request"),
    (execute("a", []), "invalid_request"),
    (execute("a", [["a"]]), "invalid_request"),
    (execute("a", ["a", "a"]), "invalid_request"),
    (execute("a", 7), "invalid_request"),
    (execute("a", "b"), "unknown_agent"),
    (execute("a", ["a", "b"]), "unknown_agent"),
    (execute(*["a"] * 65), "too_large"),
    (execute("a", roster_id="0" * 32), "not_initialized"),
    ({"type": "feedback_response", "content": "yes"}, "no_pending_feedback"),
    ({"type": "feedback_skip"}, "no_pending_feedback"),
]


@pytest.mark.parametrize(("message", "code"), REFUSED)
def test_a_refused_command_changes_nothing_and_calls_no_model(serve, model, message, code):
    client = serve().connect()
    client.ask(initialize("a"))
    reply = client.ask(message)
    assert (reply["type"], reply["code"]) == ("error", code)
    assert len(reply["message"]) > 10
    assert contents(client.run(execute("a"))) == ["from-a"]
    assert len(model.requests) == 1


def test_a_node_needs_only_an_id_and_a_system_message(serve, model):
    model.respond = lambda call: "Done. [FEEDBACK_REQUEST: May I ask?]"
    nodes = [{"id": "a", "system_message": "Be brief.", "colour": {"of": ["red"]}}]
    client = serve().connect()
    client.send({"action": "initialize", "nodes": nodes, "version": 2}, execute("a", extra=None))
    messages = client.through(*ENDINGS, "feedback_request")
    assert types(messages) == ["initialized", *ONE_TURN]
    assert messages[-1]["results"][0]["agent"] == "a"


@pytest.mark.parametrize(
    ("settings", "fits", "too_large"),
    [
        ({}, initialize(*map(str, range(32))), initialize(*map(str, range(33)))),
        ({}, execute(*[list("ab")] * 32), execute(*[list("ab")] * 32, "a")),
        ({}, execute(list("abcdefgh")), execute(list("abcdefghi"))),
        ({"FLOW_AGENTS": 9}, initialize(*"abcdefghi"), initialize(*"abcdefghij")),
        ({"FLOW_TURNS": 3}, execute("a", list("bc")), execute("a", list("bc"), "a")),
        ({"FLOW_GROUP": 2}, execute(list("ab")), execute(list("abc"))),
    ],
)
def test_a_roster_or_flow_may_reach_a_limit_but_not_pass_it(serve, settings, fits, too_large):
    client = serve(**settings).connect()
    client.ask(initialize(*"abcdefghi"))
    assert client.ask(too_large)["code"] == "too_large"
    accepted = {"initialize": "initialized", "execute": "execution_started"}[fits["action"]]
    assert client.ask(fits)["type"] == accepted


def test_a_second_execute_is_refused_and_the_first_goes_on(serve, model):
    client, held = serve().connect(), hold(model, "a")
    client.send(initialize("a", "b"), execute("a"))
    reached(held)
    assert client.run(execute("b"))["code"] == "busy"
    assert client.run({"type": "feedback_skip"})["code"] == "no_pending_feedback"
    held.release()
    assert contents(client.ending()) == ["from-a"]


def test_the_next_run_may_start_as_soon_as_one_ends(serve):
    client = serve().connect()
    client.ask(initialize("a"))
    endings = [client.run(execute("a")) for _ in range(100)]
    assert set(types(endings)) == {"execution_complete"}
    assert len({ending["run_id"] for ending in endings}) == 100


def test_a_burst_of_commands_is_answered_in_order(serve):
    client = serve().raw()
    client.send("".join(json.dumps(initialize(str(number))) for number in range(500)))
    client.send_close()
    assert [reply["agents"] for reply in client.rest()] == [[str(n)] for n in range(500)]


# Closing


def test_close_is_answered_only_after_the_commands_before_it(serve, model):
    client, held = serve().raw(), hold(model, "a")
    client.send(initialize("a"), execute("a"))
    client.send_close()
    reached(held)
    held.release()
    assert types(client.rest()) == ["initialized", *ONE_TURN]


def test_an_idle_connection_closes_in_good_order(serve):
    client = serve().raw()
    client.send_close()
    opcode, payload = client.read_frame()
    assert (opcode, int.from_bytes(payload[:2], "big")) == (CLOSE, 1000)
    assert client.connection.recv(1) == b""


@pytest.mark.parametrize("question_is_open", [False, True])
def test_a_question_that_nobody_can_answer_is_shown_and_skipped(serve, model, question_is_open):
    script(model, a=["Draft. [FEEDBACK_REQUEST: Units?]"])
    client = serve().raw()
    client.send(initialize("a", asking="a"), execute("a"))
    seen = client.through("feedback_request") if question_is_open else []
    client.send_close()
    *_, asked, closed, response, ending = seen + client.rest()
    assert (asked["question"], closed["reason"]) == ("Units?", "no_input")
    assert [response["content"]] == contents(ending) == ["Draft."]


def test_a_ping_is_answered_during_a_run(serve, model):
    client, held = serve().raw(), hold(model, "a")
    client.send(initialize("a"), execute("a"))
    client.next("agent_started")
    reached(held)
    client.write_frame(PING, b"there?")
    assert client.read_frame() == (PONG, b"there?")


@pytest.mark.parametrize("after_close", [False, True])
def test_a_dropped_connection_cancels_its_model_call(serve, model, after_close):
    server = serve()
    client, held = server.raw(), hold(model, "a")
    client.send(initialize("a", "b"), execute("a", "b"))
    client.next("agent_started")
    request = reached(held)
    if after_close:
        client.send_close()
    client.drop()
    wait_until(request.client_is_gone)
    server.stop()
    assert model.requests == [request]


def test_a_client_that_stops_reading_holds_up_nobody_else(serve, model):
    script(model, a=["word " * 400_000])
    server = serve(MODEL_CONTEXT_TOKENS=10_000_000)
    server.raw().send(initialize("a"), execute(*["a"] * 4))
    wait_until(lambda: len(model.calls) >= 2)
    assert contents(server.connect().run(initialize("b"), execute("b"))) == ["from-b"]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_stopping_the_server_fails_its_runs(serve, model, how):
    script(model, asker=["[FEEDBACK_REQUEST: Units?]"])
    server, held = serve(), hold(model, "b")
    idle, calling, asking = (server.connect() for _ in range(3))
    calling.send(initialize("a", "b"), execute("a", "b"))
    asking.send(initialize("asker", asking=["asker"]), execute("asker"))
    asking.next("feedback_request")
    reached(held)
    server.stop(how)
    ending = calling.ending()
    assert (ending["type"], contents(ending)) == ("execution_failed", ["from-a"])
    assert asking.ending()["type"] == "execution_failed"
    assert idle.rest() == calling.rest() == asking.rest() == []


# Rosters


def test_execute_needs_a_roster(serve):
    assert serve().connect().ask(execute("a"))["code"] == "not_initialized"


def test_execute_takes_the_named_roster_then_its_own_then_the_latest(serve):
    server = serve()
    first, second, third = (server.connect() for _ in range(3))
    named = first.ask(initialize("a"))["roster_id"]
    own = second.ask(initialize("b"))["roster_id"]
    latest = third.ask(initialize("c"))["roster_id"]
    first.connection.close()
    third.connection.close()
    assert len({named, own, latest}) == 3 and len(named) >= 22
    for client, command, expected in [
        (second, execute("a", roster_id=named), named),
        (second, execute("b"), own),
        (server.connect(), execute("c"), latest),
    ]:
        assert client.ask(command)["roster_id"] == expected
        assert client.ending()["type"] == "execution_complete"


def test_initialize_replaces_the_roster_but_not_that_of_a_run(serve, model):
    client, held = serve().connect(), hold(model, "a")
    client.send(initialize("a", "b"), execute("a", "b"))
    reached(held)
    client.send(initialize("c"))
    client.next("agent_started")
    assert client.receive()["agents"] == ["c"]
    held.release()
    assert contents(client.ending()) == ["from-a", "from-b"]
    assert client.ask(execute("b"))["code"] == "unknown_agent"


def test_nodes_sent_with_execute_serve_that_run_only(serve):
    server = serve()
    client = server.connect()
    assert contents(client.run(execute("b", nodes=[node("b")]))) == ["from-b"]
    assert client.ask(execute("b"))["code"] == "not_initialized"
    client.ask(initialize("a"))
    assert contents(client.run(execute("b", nodes=[node("b")]))) == ["from-b"]
    assert client.ask(execute("b"))["code"] == "unknown_agent"
    assert server.connect().ask(execute("b"))["code"] == "unknown_agent"


def test_an_unused_roster_expires_except_on_its_own_connection(serve):
    server = serve(SOCKET_ROSTER_SECONDS=0.05, SOCKET_OBJECT_SECONDS=0.2)
    maker, clock = server.connect(), server.connect()
    roster_id = maker.ask(initialize("a"))["roster_id"]
    # Asking after the roster would count as a use, so the server's longer time-out is the clock.
    clock.send("{")
    clock.rest()
    for command in (execute("a"), execute("a", roster_id=roster_id)):
        assert server.connect().ask(command)["code"] == "not_initialized"
    assert contents(maker.run(execute("a"))) == ["from-a"]


@pytest.mark.parametrize(("settings", "kept"), [({}, 16), ({"SOCKET_ROSTERS": 2}, 2)])
def test_the_oldest_roster_makes_room(serve, settings, kept):
    server = serve(**settings)
    ids = [server.connect().ask(initialize("a"))["roster_id"] for _ in range(kept + 1)]
    client = server.connect()
    assert client.run(execute("a", roster_id=ids[0]))["code"] == "not_initialized"
    assert contents(client.run(execute("a", roster_id=ids[1]))) == ["from-a"]


def test_a_question_cannot_be_answered_from_another_connection(serve, model):
    script(model, a=["Draft. [FEEDBACK_REQUEST: Units?]"])
    server = serve()
    asked, other = server.connect(), server.connect()
    asked.send(initialize("a", asking="a"), execute("a"))
    asked.next("feedback_request")
    refusal = other.ask({"type": "feedback_response", "content": "Use miles."})
    assert refusal["code"] == "no_pending_feedback"
    assert asked.ask({"type": "feedback_skip"})["reason"] == "skipped"


def test_64_connections_at_once_each_get_their_own_results(serve, model):
    def respond(call):
        if "answer-" not in call.text:
            return f"[FEEDBACK_REQUEST: {who(call)}?]"
        heard = {word for word in call.text.split() if word.startswith(("question-", "answer-"))}
        return " ".join([who(call), *sorted(heard)])

    def converse(number, client):
        # The same ids on every connection, so that only the system messages differ.
        nodes = [node(f"{id}{number}", asks=id == "a") | {"id": id} for id in "abc"]
        client.send({"action": "initialize", "nodes": nodes})
        client.send(execute("a", ["b", "c"], user_question=f" question-{number} "))
        assert client.next("feedback_request")["question"] == f"a{number}?"
        return contents(
            client.run({"type": "feedback_response", "content": f"Use answer-{number} ."})
        )

    model.respond = respond
    holds = [hold(model, f"a{number}") for number in range(64)]
    server = serve(MODEL_CONCURRENCY=64)
    with ThreadPoolExecutor(64) as pool:
        results = pool.map(converse, range(64), [server.connect() for _ in range(64)])
        for held in holds:
            reached(held)
        for held in holds:
            held.release()
        expected = [[f"{id}{n} answer-{n} question-{n}" for id in "abc"] for n in range(64)]
        assert list(results) == expected
    assert len(model.calls) == 64 * 4


# Who may connect


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "127.0.0.1:{port}", 101),
        ("Host", "[::1]:{port}", 101),
        ("Host", "LOCALHOST", 101),
        ("Host", "school.example:{port}", 401),
        ("Host", "localhost.example:{port}", 401),
        ("Host", "127.0.0.1.example:{port}", 401),
        ("Forwarded", "for=192.0.2.1", 401),
        ("X-Forwarded-For", "127.0.0.1", 401),
        ("x-forwarded-proto", "https", 401),
        ("X-Real-IP", "192.0.2.1", 401),
        ("Via", "1.1 proxy", 401),
        ("Origin", "http://localhost:{port}", 101),
        ("Origin", "https://app.example", 101),
        ("Origin", "http://localhost:3000", 101),
        ("Origin", "http://localhost:3001", 403),
        ("Origin", "http://app.example", 403),
        ("Origin", "https://app.example.test", 403),
        ("Origin", "null", 403),
    ],
)
def test_without_a_token_only_the_local_user_connects(homeroom, serve, header, value, status):
    homeroom.env["FRONTEND_ORIGINS"] = "https://app.example, http://localhost:3000"
    server = serve()
    assert server.raw({header: value.format(port=server.port)}).status == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"Authorization": f"Bearer {TOKEN[:-1]}"}, 401),
        ({"Authorization": f"Bearer {TOKEN}x"}, 401),
        ({"Authorization": f"Basic {TOKEN}"}, 401),
        ({"Authorization": f"Bearer {TOKEN}"}, 101),
        ({"Authorization": f"bearer {TOKEN}", "Host": "school.example", "Via": "1.1 proxy"}, 101),
        ({"Authorization": f"Bearer {TOKEN}", "Origin": "https://other.example"}, 403),
    ],
)
def test_with_a_token_every_client_needs_it(serve, headers, status):
    server = serve(SERVE_TOKEN=TOKEN)
    client = server.raw(headers)
    assert client.status == status
    client.drop()
    server.stop()
    assert TOKEN[:-1] not in "".join(server.log)


@pytest.mark.parametrize(
    ("flags", "settings", "code"),
    [
        (["--host", "0.0.0.0"], {}, 2),
        ([], {"HOMEROOM_SERVE_TOKEN": "fifteen-letters"}, 1),
    ],
)
def test_a_shared_server_does_not_start_without_a_good_token(
    homeroom, model, flags, settings, code
):
    homeroom.env |= settings
    message = homeroom.fails("serve", "--port", 0, "--socket-port", 0, *flags, code=code)
    assert "HOMEROOM_SERVE_TOKEN" in message


@pytest.mark.skipif(not has_ipv6(), reason="this machine has no IPv6 loopback")
def test_the_socket_listens_on_ipv6_too(serve):
    assert serve().raw(host="::1").ask(initialize("a"))["type"] == "initialized"


def test_a_connection_past_the_limit_is_refused_until_one_ends(serve):
    server = serve(SOCKET_CONNECTIONS=2)
    first, second, third = (server.raw() for _ in range(3))
    assert [first.status, second.status, third.status] == [101, 101, 503]
    first.drop()
    wait_until(lambda: server.raw().status == 101)


def test_a_port_in_use_is_named(homeroom, serve):
    port = serve().port
    assert str(port) in homeroom.fails("serve", "--port", 0, "--socket-port", port)
