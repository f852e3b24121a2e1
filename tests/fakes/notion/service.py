"""The Notion server: its options, and the rules that hold for every request."""

import uuid
from dataclasses import dataclass

from ..budget import Budget
from ..server import FakeServer
from . import pages, uploads
from .errors import error_body, refuse
from .views import VERSIONS
from .workspace import Workspace

MAX_BODY_BYTES = 500_000


@dataclass
class Connection:
    id: str
    name: str
    personal: bool
    read_only: bool


class FakeNotion(FakeServer, Workspace):
    """Every option is also an attribute that a test may change at any time."""

    routes = pages.route + uploads.route

    def __init__(
        self,
        *,
        max_upload_bytes=5 * 1024 * 1024,
        blocks_left=None,  # A free workspace with several members starts with 1,000.
        oversize_status=400,  # 413 has been reported too.
    ):
        FakeServer.__init__(self, "/v1")
        Workspace.__init__(self)
        self.max_upload_bytes = max_upload_bytes
        self.blocks_left = blocks_left
        self.oversize_status = oversize_status
        self.budget = Budget(180, 60)
        self.tokens = {}

    def add_token(self, token, personal=False, read_only=False, name="Homeroom"):
        """A personal token sees every page; any other sees only the shared ones."""
        self.tokens[token] = Connection(str(uuid.uuid4()), name, personal, read_only)
        return self.tokens[token]

    def spend_blocks(self, request, count):
        if self.blocks_left is None or request.caller.personal:
            return
        if count > self.blocks_left:
            raise refuse(400, "This workspace has used all of its free blocks.")
        self.blocks_left -= count

    def error_body(self, status):
        return error_body(status, "The request could not be completed.")

    def check(self, request, route):
        if request.token not in self.tokens:
            raise refuse(401, "API token is invalid.")
        request.caller = self.tokens[request.token]
        version = request.headers.get("Notion-Version")
        if version not in VERSIONS:
            message = f"Notion-Version header should be a known version, instead was `{version}`."
            raise refuse(400, message, None if version else "missing_version")
        if self.budget and (wait := self.budget.spend(request.token)):
            reason = {"rate_limit_reason": "public_api_request_rate_limit"}
            headers = {"Retry-After": wait}
            raise refuse(429, "You have been rate limited.", None, headers, additional_data=reason)
        if request.caller.read_only and request.method != "GET":
            raise refuse(403, "Insufficient permissions for this endpoint.")
        if len(request.body) > MAX_BODY_BYTES and route.handler is not uploads.send_upload:
            raise refuse(self.oversize_status, "Request body too large.")
