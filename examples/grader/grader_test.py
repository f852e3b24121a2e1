"""Grades the example through a running `homeroom serve`: python3 grader_test.py [ADDRESS]

Needs the `websockets` package. Each question from an agent is answered by a line of input.
"""

import json
import sys
from pathlib import Path

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

HERE = Path(__file__).parent


def ask(agent: str, question: str) -> dict[str, str]:
    print(f"{agent} asks: {question}\nYour answer (Enter skips): ", end="", file=sys.stderr)
    sys.stderr.flush()
    if answer := sys.stdin.readline().strip():
        return {"type": "feedback_response", "content": answer}
    return {"type": "feedback_skip"}


def grade(socket: ClientConnection) -> None:
    socket.send((HERE / "grader_initialize.json").read_text(encoding="utf-8"))
    for text in socket:
        message = json.loads(text)
        match message["type"]:
            case "initialized":
                socket.send((HERE / "grader_execute.json").read_text(encoding="utf-8"))
            case "feedback_request":
                socket.send(json.dumps(ask(message["agent"], message["question"])))
            case "agent_response":
                label = " (scripted)" if message.get("scripted") else ""
                print(f"## {message['agent']}{label}\n\n{message['content']}\n", flush=True)
            case "execution_complete":
                return
            # An answer that came too late is refused, and the run goes on.
            case "error" | "execution_failed" if message["code"] != "no_pending_feedback":
                sys.exit(f"error: {message['message']}")
    sys.exit("error: The server closed the connection before the run ended.")


def main() -> None:
    address = sys.argv[1] if len(sys.argv) > 1 else "ws://localhost:8765"
    try:
        with connect(address) as socket:
            grade(socket)
    except (OSError, WebSocketException) as error:
        sys.exit(f"error: {address}: {error}\nCheck that homeroom serve is running.")


if __name__ == "__main__":
    main()
