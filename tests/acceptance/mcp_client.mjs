// Drives a server with the official TypeScript client, and prints what it saw.
// Arguments: a URL or a program, a version or "legacy" or "auto", and [[tool, arguments], …].

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [server, era, calls] = process.argv.slice(2);
const mode = ["legacy", "auto"].includes(era) ? era : { pin: era };
const client = new Client({ name: "test", version: "1.0.0" }, { versionNegotiation: { mode } });
await client.connect(
  server.startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(server))
    : new StdioClientTransport({ command: server, args: ["mcp"], env: process.env }),
);

const { tools } = await client.listTools();
const seen = {
  version: client.getNegotiatedProtocolVersion(),
  tools: tools.map((tool) => tool.name),
  resources: {},
  results: [],
};
for (const { uri } of (await client.listResources()).resources) {
  seen.resources[uri] = JSON.parse((await client.readResource({ uri })).contents[0].text);
}
for (const [name, given] of JSON.parse(calls)) {
  seen.results.push(await client.callTool({ name, arguments: given }));
}
await client.close();
console.log(JSON.stringify(seen));
