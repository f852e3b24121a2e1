// The protocol half of agent.py: the official MCP server SDK, in front of a test's tools.
// Prints its port, and serves /ERA/REPLIES/PORT_OF_THE_TOOLS until its input ends.

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";

import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import { Server, createMcpHandler } from "@modelcontextprotocol/server";

const sessions = new Map();

function agent(port) {
  const server = new Server({ name: "agent", version: "1.0.0" }, { capabilities: { tools: {} } });
  for (const method of ["tools/list", "tools/call"]) {
    server.setRequestHandler(method, async ({ params }, context) => {
      const headers = Object.fromEntries(context.http.req.headers);
      const body = JSON.stringify({ ...params, headers });
      const reply = await fetch(`http://127.0.0.1:${port}/${method}`, { method: "POST", body });
      if (!reply.ok) throw new Error(await reply.text());
      return reply.json();
    });
  }
  return server;
}

function serveModern(request, response, replies, port) {
  const options = { legacy: "reject", responseMode: replies };
  return toNodeHandler(createMcpHandler(() => agent(port), options))(request, response);
}

async function serveLegacy(request, response, replies, port) {
  let transport = sessions.get(request.headers["mcp-session-id"]);
  if (!transport) {
    transport = new NodeStreamableHTTPServerTransport({
      enableJsonResponse: replies === "json",
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, transport),
      onsessionclosed: (id) => sessions.delete(id),
    });
    await agent(port).connect(transport);
  }
  return transport.handleRequest(request, response);
}

const listener = createServer((request, response) => {
  const [, era, replies, port] = request.url.split("/");
  return (era === "modern" ? serveModern : serveLegacy)(request, response, replies, port);
});
listener.listen(0, "127.0.0.1", () => console.log(listener.address().port));
process.stdin.on("end", () => process.exit()).resume();
