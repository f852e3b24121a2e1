"""Smithery's registry at `url`, and its connections at `connect_url`."""

from .agent import Toolbox, ToolCall
from .messages import Refusal, Unsupported
from .routes import Routes
from .server import FakeServer

route = Routes()


class Connection(Toolbox):
    def __init__(self, id, server, state, mock):
        super().__init__()
        self.id, self.server, self.state, self.mock = id, server, state, mock

    def view(self):
        status = {"state": self.state}
        if self.state in ("auth_required", "input_required"):
            status["setupUrl"] = f"https://smithery.example/setup/{self.id}"
        if self.state == "error":
            status["message"] = "The server did not start."
        mock = {"mock": {"enabled": True}} if self.mock else {}
        url = f"https://smithery.example/{self.server}"
        return {"connectionId": self.id, "name": self.id, "mcpUrl": url, "status": status} | mock


class FakeSmithery(FakeServer):
    """The real search goes by meaning, so here every server matches every term."""

    routes = route

    def __init__(self, key="smithery-key-0123456789"):
        super().__init__()
        self.key = key
        self.connect_url = self.origin + "/run"
        self.namespaces = ["school", "spare"]
        self.servers = []
        self.connections_by_name = {}

    @property
    def settings(self):
        return {
            "SMITHERY_API_KEY": self.key,
            "SMITHERY_BASE_URL": self.url,
            "SMITHERY_CONNECT_BASE_URL": self.connect_url,
        }

    @property
    def searches(self):
        return [request for request in self.requests if request.path == "/servers"]

    def add_server(self, name, uses=0, verified=False, **fields):
        server = {
            "qualifiedName": name,
            "displayName": name.rpartition("/")[2].title(),
            "description": "Runs code in a sandbox.",
            "useCount": uses,
            "verified": verified,
            "remote": True,
            "isDeployed": True,
        }
        self.servers.append(server | fields)

    def add_connection(self, id, state="connected", mock=False, namespace="school", server=None):
        connection = Connection(id, server or id, state, mock)
        self.connections_by_name[namespace, id] = connection
        return connection

    def error_body(self, status):
        return {"error": f"Error {status}"}

    def check(self, request, route):
        keyless_search = route.template == "/servers" and request.token is None
        if request.token != self.key and not keyless_search:
            raise self._refusal(401)

    @route("GET", "/servers")
    def search(self, request):
        verified_only = request.param("verified") == "true"
        found = [server for server in self.servers if server["verified"] or not verified_only]
        page, size = request.number("page", 1), request.number("pageSize", 10)
        pagination = {
            "currentPage": page,
            "pageSize": size,
            "totalPages": -(-len(found) // size),
            "totalCount": len(found),
        }
        return {"servers": found[(page - 1) * size : page * size], "pagination": pagination}

    @route("GET", "/namespaces")
    def list_namespaces(self, request):
        return {"namespaces": [{"name": name} for name in self.namespaces]}

    @route("GET", "/run/:namespace/:id")
    def get_connection(self, request, namespace, id):
        return self._connection(namespace, id).view()

    @route("PUT", "/run/:namespace/:id")
    def put_connection(self, request, namespace, id):
        server = request.json().get("server")
        if not server:
            raise Unsupported("a connection to an address")
        known = [each["qualifiedName"] for each in self.servers]
        if namespace not in self.namespaces or server not in known:
            raise self._refusal(404)
        if (namespace, id) not in self.connections_by_name:
            self.add_connection(id, namespace=namespace, server=server)
        if self._connection(namespace, id).server != server:
            raise self._refusal(409)
        return self._connection(namespace, id).view()

    @route("GET", "/run/:namespace/:id/.tools")
    def list_tools(self, request, namespace, id):
        return {"tools": self._connection(namespace, id).tools}

    @route("POST", "/run/:namespace/:id/.tools/*path")
    def call_tool(self, request, namespace, id, path):
        connection = self._connection(namespace, id)
        names = {tool["name"].replace(".", "/"): tool["name"] for tool in connection.tools}
        if path not in names:
            raise self._refusal(404)
        connection.calls.append(ToolCall(names[path], request.json()))
        return connection.result

    def _connection(self, namespace, id):
        if (namespace, id) not in self.connections_by_name:
            raise self._refusal(404)
        return self.connections_by_name[namespace, id]

    def _refusal(self, status):
        return Refusal(status, self.error_body(status))
