import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, IncompleteRead

import pytest

from fakes import FakeGitHub

from .client import HEADERS, TOKEN, call, get


def create(github, name="a"):
    return call(github, "POST", "/user/repos", {"name": name})


def connect(fake):
    return closing(HTTPConnection(fake.origin.removeprefix("http://"), timeout=10))


def test_one_connection_carries_many_requests_which_are_recorded(github):
    with connect(github) as connection:
        for name in (b"a", b"b"):
            chunks = iter([b'{"name":', b'"%s"}' % name])
            connection.request("POST", "/user/repos?x=1", chunks, HEADERS)
            connection.getresponse().read()
    last = github.requests[-1]
    assert github.connections == 1
    assert (last.method, last.path, last.query) == ("POST", "/user/repos", {"x": ["1"]})
    assert (last.json(), last.status) == ({"name": "b"}, 201)


def test_failures_skip_repeat_and_fire_in_turn(github):
    github.fail("GET", "^/user$", 502, times=2, skip=1)
    github.fail("*", "user", 503, skip=1)
    assert [get(github, "/user").status for _ in range(5)] == [200, 502, 502, 503, 200]


@pytest.mark.parametrize("after_effect", [False, True])
def test_a_dropped_write_takes_effect_only_if_asked(github, after_effect):
    github.fail("POST", "/repos", None, after_effect=after_effect)
    with pytest.raises(ConnectionError):
        create(github)
    assert ("ada/a" in github.repos) == after_effect


def test_an_overstated_length_cuts_the_transfer_short(github):
    github.fail("GET", "/user", 200, b"half", {"Content-Length": 8})
    with pytest.raises(IncompleteRead):
        get(github, "/user")


@pytest.mark.parametrize("after_effect", [False, True])
def test_a_hold_stops_the_nth_request_and_no_other(github, after_effect):
    hold = github.hold(skip=1, after_effect=after_effect)
    get(github, "/user")
    with ThreadPoolExecutor() as pool:
        pending = pool.submit(create, github)
        assert hold.reached.wait(10)
        assert get(github, "/repos/ada/a").status == (200 if after_effect else 404)
        hold.release()
        assert pending.result().status == 201


def test_a_held_request_dies_with_its_client(github):
    hold = github.hold("POST", "/repos")
    with connect(github) as connection:
        connection.request("POST", "/user/repos", b'{"name":"a"}', HEADERS)
        assert hold.reached.wait(10)
        connection.sock.shutdown(socket.SHUT_WR)
        hold.release()
        assert connection.sock.recv(1) == b""
    assert not github.repos


def test_a_delay_lets_requests_overlap(github):
    github.delay = 0.3
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: get(github, "/user"), range(3)))
    assert github.most_in_flight > 1


def test_unknown_routes_and_crashes_are_recorded():
    with FakeGitHub() as github:
        github.add_token(TOKEN)
        github.repos["ada/a"] = "not a repository"
        assert get(github, "/user/").status == 404
        assert get(github, "/repos/ada/a").status == 500
    assert [request.path for request in github.unexpected] == ["/user/"]
    with pytest.raises(AssertionError, match="AttributeError"):
        github.assert_clean()
