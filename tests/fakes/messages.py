"""Requests and replies as values."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message

JSON = "application/json; charset=utf-8"
HTML = "text/html; charset=utf-8"
TEXT = "text/plain; charset=utf-8"


@dataclass
class Reply:
    """A body of bytes or text is sent as it is; any other is sent as JSON."""

    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)

    def encode(self):
        """Returns the payload and the content type it has unless a header says otherwise."""
        if isinstance(self.body, bytes):
            return self.body, "application/octet-stream"
        if isinstance(self.body, str):
            return self.body.encode(), TEXT
        return json.dumps(self.body).encode(), JSON


@dataclass
class Stream(Reply):
    """A chunked reply. Its body lists bytes to send and holds to wait at."""

    cut: bool = False  # Drops the connection in place of the last chunk.

    def encode(self):
        return b"".join(part for part in self.body if isinstance(part, bytes)), TEXT


@dataclass
class Request:
    method: str
    path: str  # As sent: percent-encoded, without the query.
    query: dict  # Name to list of values.
    headers: Message = field(repr=False)
    body: bytes = field(repr=False)
    status: int | None = None  # None until answered, and for good if the connection was dropped.
    reply: Reply | None = field(default=None, repr=False)
    caller: object = field(default=None, repr=False)  # Whoever the token turned out to be.
    client_is_gone: Callable[[], bool] | None = field(default=None, repr=False)

    def json(self):
        # Decoded first, because json.loads would take UTF-16 and stray surrogates too.
        return json.loads(self.body.decode())

    def param(self, name, default=None):
        return self.query.get(name, [default])[-1]

    def number(self, name, default):
        """A positive query parameter; anything else counts as absent."""
        value = self.param(name, "")
        return int(value) if value.isdecimal() and int(value) > 0 else default

    @property
    def token(self):
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        return token if scheme.lower() == "bearer" else None


class Refusal(Exception):
    """Ends a handler with an error reply."""

    def __init__(self, status, body, headers=None):
        super().__init__(status, body)
        self.reply = Reply(status, body, headers or {})


class Unsupported(Exception):
    """The real service may accept this request, but the fake does not model it."""
