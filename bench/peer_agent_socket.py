"""The peer of agent_socket.py: a flow in sequence, with AutoGen behind the `websockets` package.

It does the least that it can: no checks, groups, questions or streaming.
"""

import asyncio
import json
import os

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.messages import TextMessage
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_ext.models.openai import OpenAIChatCompletionClient
from websockets.asyncio.server import serve

ABILITIES = dict.fromkeys(["vision", "function_calling", "json_output", "structured_output"], False)
MODEL = OpenAIChatCompletionClient(
    model=os.environ["HOMEROOM_MODEL"],
    base_url=os.environ["OPENAI_BASE_URL"],
    model_info=ABILITIES | {"family": "unknown"},
)


async def converse(socket):
    async for text in socket:
        command = json.loads(text)
        agents = [
            AssistantAgent(node["id"], MODEL, system_message=node["system_message"])
            for node in command["nodes"]
        ]
        team = RoundRobinGroupChat(agents, max_turns=len(command["execution_flow"]))
        results = []
        async for message in team.run_stream(task=command["user_question"]):
            if isinstance(message, TextMessage) and message.source != "user":
                results.append({"agent_id": message.source, "content": message.content})
                await socket.send(json.dumps({"type": "agent_response"} | results[-1]))
        await socket.send(json.dumps({"type": "execution_complete", "results": results}))


async def main():
    async with serve(converse, "127.0.0.1", 0) as server:
        print(server.sockets[0].getsockname()[1], flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
