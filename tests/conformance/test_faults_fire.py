"""A fault that never fires, or a wait that is not kept, fails its test."""

import time
from contextlib import nullcontext
from email.utils import formatdate

import pytest

from fakes import Answer, FakeCanvas, FakeGitHub, FakeModel, FakeNotion
from fakes.server import FakeServer
from fakes.smithery import FakeSmithery

from .client import TOKEN, call, get

ASK = {"model": "fake-model", "messages": [{"role": "user", "content": "Hi"}]}


def complaint(words):
    return pytest.raises(AssertionError, match=words)


@pytest.mark.parametrize(
    "kind", [FakeCanvas, FakeGitHub, FakeModel, FakeNotion, FakeSmithery, FakeServer]
)
@pytest.mark.parametrize(
    "inject",
    [
        pytest.param(lambda fake: fake.fail("GET", "/never"), id="failure"),
        pytest.param(lambda fake: fake.fail("GET", "/never", times=None), id="lasting failure"),
        pytest.param(lambda fake: fake.fail("GET", "/never", None), id="drop"),
        pytest.param(lambda fake: fake.hold("GET", "/never"), id="hold"),
        pytest.param(lambda fake: fake.hold("GET", "/never").release(), id="released hold"),
    ],
)
def test_a_fault_that_is_never_reached_is_named(kind, inject):
    with complaint(f"{kind.__name__}: .*GET /never.* fired 0 of 1"), kind() as fake:
        inject(fake)


@pytest.mark.parametrize(("kind", "host"), [(FakeCanvas, "store"), (FakeGitHub, "codeload")])
def test_a_services_other_host_is_checked_too(kind, host):
    with complaint("fired 0 of 1"), kind() as fake:
        getattr(fake, host).fail("GET", "/never")


@pytest.mark.parametrize(
    ("rule", "sent", "words"),
    [
        ({"times": 3}, 2, "fired 2 of 3"),
        ({"times": 3}, 3, None),
        ({"times": None}, 1, None),
        ({"skip": 1}, 1, "fired 0 of 1"),
    ],
)
def test_a_rule_must_fire_as_often_as_it_says(rule, sent, words):
    with complaint(words) if words else nullcontext(), FakeGitHub() as github:
        github.fail("GET", "/user", **rule)
        for _ in range(sent):
            get(github, "/user")


def test_clearing_a_failure_does_not_excuse_it():
    with complaint("fired 0 of 1"), FakeGitHub() as github:
        github.fail("GET", "/user")
        github.clear_failures()


@pytest.mark.parametrize(
    "inject",
    [
        pytest.param(lambda model: model.pause(), id="pause"),
        pytest.param(lambda model: model.hold_call(lambda call: False), id="hold"),
        pytest.param(lambda model: model.expect(Answer(refusal="No.")), id="answer"),
    ],
)
def test_a_models_own_faults_must_fire(inject):
    with complaint("fired 0 of 1"), FakeModel(TOKEN) as model:
        inject(model)
        assert call(model, "POST", "/chat/completions", ASK).status == 200


def test_a_broken_stream_has_not_fired_if_the_reply_was_whole():
    with complaint("cut_after=1.* fired 0 of 1"), FakeModel(TOKEN) as model:
        broken = model.expect(Answer("Forty-two.", cut_after=1))
        model.respond = lambda call: broken
        assert call(model, "POST", "/chat/completions", ASK).status == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry-After": 600},
        {"Retry-After": lambda: formatdate(time.time() + 600, usegmt=True)},
        {"Retry-After": 0, "retry-after-ms": 600_000},
    ],
    ids=["seconds", "a date", "milliseconds"],
)
def test_a_request_that_comes_back_early_is_refused_and_fails_the_test(headers):
    with complaint("GET /v1/models came back .* early"), FakeModel(TOKEN) as model:
        model.fail("GET", "/models", 429, headers=headers)
        statuses = [get(model, "/models").status for _ in range(2)]
    assert statuses == [429, 429]


def test_a_request_that_has_waited_is_answered(model):
    model.fail("GET", "/models", 429, headers={"retry-after-ms": 50})
    assert get(model, "/models").status == 429
    time.sleep(0.05)
    assert get(model, "/models").status == 200


def test_a_tests_own_failure_is_not_hidden():
    with pytest.raises(KeyError), FakeGitHub() as github:
        github.fail("GET", "/never")
        raise KeyError
