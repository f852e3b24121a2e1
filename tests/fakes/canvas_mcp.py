"""The hosted Canvas MCP server (aryankeluskar/canvas-mcp), quirks and all, over a fake Canvas.

It reads that fake's records directly, so the requests that Canvas logs are the program's own.
"""

from .agent import tool, tool_result
from .messages import Reply, Unsupported
from .routes import Routes
from .server import FakeServer

FIRST_PAGE = 100
ARGUMENTS = {
    "get_courses": [],
    "get_course_assignments": ["course_id"],
    "get_modules": ["course_id"],
    "get_module_items": ["course_id", "module_id"],
    "get_file_url": ["course_id", "file_id"],
}
route = Routes()


class FakeCanvasMcp(FakeServer):
    routes = route

    def __init__(self, canvas):
        super().__init__()
        self.canvas = canvas
        self.called = []
        self.sent_to_default_school = []  # Tokens that came with no Canvas address.

    @route("POST", "/")
    def answer(self, request):
        message = request.json()
        if "id" not in message:
            return Reply(200)
        envelope = {"jsonrpc": "2.0", "id": message["id"]}
        match message["method"]:
            case "initialize":
                result = {
                    "protocolVersion": "2024-11-05",
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": "canvas-mcp", "version": "1.0.0"},
                }
            case "tools/list":
                result = {"tools": [described(*each) for each in ARGUMENTS.items()]}
            case "tools/call":
                result = tool_result(self._call(request, message["params"]))
            case _:
                return envelope | {"error": {"code": -32601, "message": "Method not found"}}
        return envelope | {"result": result}

    def _call(self, request, params):
        """A failure is prose, and is not marked as an error."""
        name, arguments = params["name"], params.get("arguments", {})
        self.called.append(name)
        if not all(isinstance(value, str) for value in arguments.values()):
            raise Unsupported("arguments that are not strings")
        token = request.param("canvasApiKey") or request.headers.get("x-canvas-api-key")
        school = request.param("canvasBaseUrl") or request.headers.get("x-canvas-base-url")
        if not token:
            return "Canvas is not configured. Set an API key."
        if not school:
            self.sent_to_default_school.append(token)
        if school != self.canvas.url or token not in self.canvas.users:
            return "Failed to retrieve data from Canvas."
        if name == "get_courses":
            courses = list(self.canvas.courses.values())[:FIRST_PAGE]
            return {course["name"]: course["id"] for course in courses}
        if name != "get_course_assignments":
            raise Unsupported(f"the tool {name}")
        course = self.canvas.courses.get(int(arguments["course_id"]))
        if course is None:
            return "Failed to retrieve assignments."
        return [summary(each) for each in course.assignments.values()][:FIRST_PAGE]


def described(name, arguments):
    properties = {argument: {"type": "string"} for argument in arguments}
    return tool(name, properties=properties, required=arguments)


def summary(assignment):
    fields = {key: assignment[key] for key in ("id", "name", "description", "due_at")}
    return fields | {"has_submitted_submissions": bool(assignment.get("has_submitted_submissions"))}
