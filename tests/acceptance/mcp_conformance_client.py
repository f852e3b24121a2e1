"""The client that the MCP conformance suite tests: `homeroom call-agent` on every listed tool.

Arguments: the program, and the address that the suite appends.
"""

import json
import os
import subprocess
import sys

SAMPLES = {"string": "a", "number": 2, "integer": 2, "boolean": True}


def call_agent(*flags):
    program, url = sys.argv[1:]
    return json.loads(subprocess.check_output([program, "call-agent", url, "--json", *flags]))


def sample_call(tool, tools):
    if tool["name"] == "json_schema_echo":
        return {"name": tool["name"], "arguments": {"schema": tools[0]["inputSchema"]}}
    schema = tool["inputSchema"]
    kinds = {name: schema["properties"][name].get("type") for name in schema.get("required", [])}
    return {"name": tool["name"], "arguments": {n: SAMPLES.get(k) for n, k in kinds.items()}}


def main():
    tools = call_agent()["tools"]
    if os.environ["MCP_CONFORMANCE_SCENARIO"] == "json-schema-ref-no-deref":
        return  # Its server takes no calls.
    context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
    for call in context.get("toolCalls") or [sample_call(tool, tools) for tool in tools]:
        call_agent("--tool", call["name"], "--arguments", json.dumps(call["arguments"]))


if __name__ == "__main__":
    main()
