"""Raw MCP clients for both transports and both eras, and the names that old clients know."""

import contextlib
import itertools
import json
import queue
import threading

from jsonschema import Draft202012Validator as Validator

from serving import PATIENCE, wait_until

LEGACY, MODERN = "2025-11-25", "2026-07-28"
META = "io.modelcontextprotocol/"
SLUG = "canvas-assignment-workflow"
RESOURCES = {
    "capabilities": "service-capabilities",
    "metadata/oasf-record": "oasf-record",
    "schemas/execution-step-v1": "execution-step-schema",
    "schemas/agent-scorecard-v1": "agent-scorecard-schema",
    "schemas/resume-task-v1": "resume-task-schema",
    "schemas/delegation-tool-inspection-v1": "delegation-tool-inspection-schema",
    "profiles/smithery-execution-pilot": "smithery-execution-pilot",
}
URIS = [f"{SLUG}://{path}" for path in RESOURCES]
PLAN = dict.fromkeys(["assignment_id", "language", "assignment_type", "notion_content_mode"])
CREATE = PLAN | {
    name.format(step): default
    for step, tool in [("evaluation", "evaluate"), ("execution", "execute")]
    for name, default in {
        "enable_delegated_{}": False,
        "{}_agent_id": None,
        "{}_connection_id": None,
        "{}_connection_url": None,
        "{}_tool_name": tool,
        "{}_include_live_results": False,
    }.items()
}
DISCOVER = {
    "capability_family": None,
    "query": None,
    "limit": 5,
    "include_live_results": False,
    "verified_only": False,
}
STEP_FILTERS = {"status": None, "retried_only": False, "delegated_only": False}
# The required arguments, and the defaults of the rest.
TOOLS = {
    "get_capabilities": ("", {}),
    "get_oasf_record": ("", {}),
    "list_courses": ("", {}),
    "list_assignments": ("course_id", {}),
    "list_course_modules": ("course_id", {}),
    "search_course_modules": ("course_id query", {"limit": 5}),
    "search_course_context": ("course_id query", {"limit": 5}),
    "ingest_course_document": ("course_id", {"file_path": None, "document_name": None}),
    "list_course_documents": ("course_id", {}),
    "discover_agents": ("", DISCOVER),
    "plan_assignment": ("course_id", PLAN),
    "create_destination": ("course_id", CREATE),
    "submit_task": ("course_id", CREATE),
    "get_task_status": ("task_id", {}),
    "list_task_steps": ("task_id", STEP_FILTERS),
    "list_task_artifacts": ("task_id", {}),
    "resume_task": ("task_id", {"step_ids": None, "force_full_rerun": False}),
    "inspect_task_delegation_tool": ("task_id capability_family", {}),
    "list_agent_scorecards": ("", {"capability_family": None}),
}


def lacks(value, *keys):
    """Those of the space-separated keys that are missing."""
    return set(" ".join(keys).split()) - value.keys()


def notification(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


class Session:
    """What both transports can do, given `exchange` and `send`."""

    def __init__(self, version):
        self.version = version
        self._ids = itertools.count(1)
        self._tools = None

    def open(self):
        if self.version == MODERN:
            self.opening = self.result("server/discover")
        else:
            about = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
            self.opening = self.result("initialize", protocolVersion=self.version, **about)
            self.send(notification("notifications/initialized"))
        return self

    def message(self, method, **params):
        if self.version == MODERN:
            meta = {META + "protocolVersion": MODERN, META + "clientCapabilities": {}}
            params["_meta"] = meta | params.get("_meta", {})
        return notification(method, **params) | {"id": next(self._ids)}

    def result(self, method, **params):
        message = self.message(method, **params)
        reply = self.exchange(message)
        assert reply["id"] == message["id"] and "result" in reply, reply
        assert self.version != MODERN or reply["result"]["resultType"] == "complete"
        return reply["result"]

    def error(self, method, **params):
        return self.exchange(self.message(method, **params))["error"]

    @property
    def tools(self):
        self._tools = self._tools or {t["name"]: t for t in self.result("tools/list")["tools"]}
        return self._tools

    def call(self, tool, /, **arguments):
        """The structured result, having checked it against the text and the tool's schemas."""
        Validator(self.tools[tool]["inputSchema"]).validate(arguments)
        result = self.result("tools/call", name=tool, arguments=arguments)
        assert not result.get("isError"), result
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        Validator(self.tools[tool]["outputSchema"]).validate(result["structuredContent"])
        return result["structuredContent"]

    def refused(self, tool, /, **arguments):
        result = self.result("tools/call", name=tool, arguments=arguments)
        assert result.get("isError"), result
        return result["content"][0]["text"]

    def finished(self, tool, **arguments):
        def ended():
            state = self.call(tool, **arguments)
            return state["status"] in ("completed", "failed") and state

        return wait_until(ended)

    def read(self, path):
        uri = f"{SLUG}://{path}"
        (content,) = self.result("resources/read", uri=uri)["contents"]
        assert (content["uri"], content["mimeType"]) == (uri, "application/json")
        return json.loads(content["text"])


class Stdio(Session, contextlib.AbstractContextManager):
    """Leaving the block checks that the server exits cleanly with nothing more to say."""

    def __init__(self, homeroom, version=LEGACY, arguments=("mcp",), program=None):
        super().__init__(version)
        self.notifications = []
        self._log = homeroom.folder / "mcp.log"
        with self._log.open("a") as log:
            self.process = homeroom.start(*arguments, program=program, stderr=log)
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def __exit__(self, failure, *_):
        with self.process:
            try:
                if not failure:
                    self.process.stdin.close()
                    assert self.receive() is None
                    assert self.process.wait(PATIENCE) == 0, self._log.read_text()
            finally:
                self.process.kill()

    def send(self, message):
        line = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.process.stdin.buffer.write(line + b"\n")
        self.process.stdin.flush()

    def receive(self):
        """The next reply, or None at the end. Notifications before it are kept."""
        while line := self._lines.get(timeout=PATIENCE):
            message = json.loads(line)
            if "method" not in message:
                return message
            self.notifications.append(message)
        self._lines.put(None)
        return None

    def exchange(self, message):
        self.send(message)
        return self.receive()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(None)


class Streamable(Session):
    def __init__(self, http, version=LEGACY):
        super().__init__(version)
        self.http = http

    def send(self, message, headers=None):
        """A header that is given as None is left out."""
        usual = {"Accept": "application/json, text/event-stream"}
        if message["method"] != "initialize":
            usual["MCP-Protocol-Version"] = self.version
        if self.version == MODERN:
            name = message["params"].get("name") or message["params"].get("uri")
            usual |= {"Mcp-Method": message["method"], "Mcp-Name": name}
        return self.http.request("POST", "/mcp", json=message, headers=usual | (headers or {}))

    def exchange(self, message):
        return self.send(message).json()
