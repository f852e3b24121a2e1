import pytest

from fakes import FakeCanvas, FakeGitHub, FakeModel, FakeNotion

from .client import TOKEN


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    # The published clients would send even loopback requests to a configured proxy.
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def canvas():
    with FakeCanvas() as fake:
        fake.add_user(TOKEN, 7, "Ada Lovelace", time_zone="Europe/London")
        fake.add_course(1)
        yield fake
    fake.assert_clean()


@pytest.fixture
def github():
    with FakeGitHub() as fake:
        fake.add_token(TOKEN, "ada", orgs=["School"])
        yield fake
    fake.assert_clean()


@pytest.fixture
def notion():
    with FakeNotion() as fake:
        fake.add_token(TOKEN)
        yield fake
    fake.assert_clean()


@pytest.fixture
def model():
    with FakeModel(TOKEN) as fake:
        yield fake
    fake.assert_clean()
