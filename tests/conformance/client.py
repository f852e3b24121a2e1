"""A bare HTTP client: it adds no headers, follows no redirects and retries nothing."""

import json
from contextlib import closing
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from urllib.parse import urlsplit

TOKEN = "test-token"
HEADERS = {
    "Authorization": f"Bearer {TOKEN}",
    "User-Agent": "conformance",
    "Content-Type": "application/json",
    "Notion-Version": "2025-09-03",
}
ANONYMOUS = {"Authorization": None}


@dataclass
class Response:
    status: int
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def call(fake, method, target, body=None, headers=None):
    """`target` is a path or one of the fake's own URLs. A header of None is left out."""
    url = urlsplit(fake.url + target if target.startswith("/") else target)
    assert f"http://{url.netloc}" == fake.origin
    sent = {name: value for name, value in (HEADERS | (headers or {})).items() if value}
    if isinstance(body, dict):
        body = json.dumps(body, ensure_ascii=False).encode()
    with closing(HTTPConnection(url.netloc, timeout=10)) as connection:
        connection.request(method, f"{url.path}?{url.query}".rstrip("?"), body, sent)
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read())


def get(fake, target, headers=None):
    return call(fake, "GET", target, headers=headers)
