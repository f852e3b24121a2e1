// One run of a flow over the agent socket; docs/agents.md has the protocol.
import { useWindowEvent } from "@mantine/hooks";
import { useEffect, useReducer, useRef } from "react";

import { token } from "../api/token";
import { commandFor, type Flow } from "./flow";

type Speaker = { agent: string; agent_id: string };
type Message = { scripted?: boolean } & (
  | { type: "connecting" | "stopped" | "dropped" | "feedback_closed" }
  | ({ type: "agent_started" } & Speaker)
  | ({ type: "agent_delta"; content: string; offset: number } & Speaker)
  | ({ type: "agent_response"; content: string } & Speaker)
  | ({ type: "feedback_request"; question: string; original_response: string } & Speaker)
  | { type: "execution_complete"; usage: { total_tokens: number } }
  | { type: "execution_failed" | "error"; message: string }
);

export type Turn = Speaker & { content: string; isDone: boolean };
export type RunState = {
  status: "idle" | "running" | "completed" | "failed" | "stopped";
  turns: Turn[];
  asked?: Speaker & { question: string };
  failure?: string;
  tokens?: number;
  isScripted?: boolean;
};

function withTurn(
  state: RunState,
  { agent_id }: Speaker,
  change: (turn: Turn) => Partial<Turn>,
): RunState {
  const index = state.turns.findLastIndex((turn) => turn.agent_id === agent_id);
  return {
    ...state,
    turns: state.turns.map((turn, each) => (each === index ? { ...turn, ...change(turn) } : turn)),
  };
}

function reduce(before: RunState, message: Message): RunState {
  if (message.type === "connecting") return { status: "running", turns: [] };
  if (before.status !== "running") return before;
  const state = { ...before, isScripted: before.isScripted ?? message.scripted };
  const over = { ...state, asked: undefined };
  switch (message.type) {
    case "agent_started":
      return { ...state, turns: [...state.turns, { ...message, content: "", isDone: false }] };
    case "agent_delta":
      return withTurn(state, message, ({ content }) => ({
        content: (message.offset > 0 ? content : "") + message.content,
      }));
    case "agent_response":
      return withTurn(state, message, () => ({ content: message.content, isDone: true }));
    case "feedback_request":
      return withTurn({ ...state, asked: message }, message, () => ({
        content: message.original_response,
      }));
    case "feedback_closed":
      return over;
    case "execution_complete":
      return { ...over, status: "completed", tokens: message.usage.total_tokens };
    case "execution_failed":
      return { ...over, status: "failed", failure: message.message };
    case "error":
      // Once a run is under way, this is about a late answer, and the run goes on.
      return state.turns.length > 0
        ? state
        : { ...over, status: "failed", failure: message.message };
    case "stopped":
      return { ...over, status: "stopped" };
    case "dropped":
      return {
        ...over,
        status: "failed",
        failure: "The connection to the server was refused or lost. Run it again.",
      };
    default:
      return state;
  }
}

function connect(): WebSocket {
  const bearer = token();
  // A protocol's name may hold few characters, so every one is escaped.
  const escaped = [...(bearer ?? "")].map((each) => `%${each.charCodeAt(0).toString(16)}`).join("");
  return new WebSocket(
    `${location.origin.replace("http", "ws")}/socket`,
    bearer ? ["homeroom", `bearer.${escaped}`] : [],
  );
}

export function useFlowRun() {
  const [state, dispatch] = useReducer(reduce, { status: "idle", turns: [] });
  const socket = useRef<WebSocket>(null);
  const send = (message: object) => socket.current?.send(JSON.stringify(message));

  function hangUp(): void {
    const open = socket.current;
    socket.current = null;
    if (!open) return;
    open.onmessage = open.onclose = null;
    // After a mere Close, the server would finish the run.
    if (open.readyState === WebSocket.OPEN) open.send(JSON.stringify({ action: "cancel" }));
    open.close();
  }
  useEffect(() => hangUp, []);
  useWindowEvent("pagehide", stop);

  function start(flow: Flow): void {
    hangUp();
    dispatch({ type: "connecting" });
    socket.current = connect();
    socket.current.onopen = () => send(commandFor(flow));
    socket.current.onmessage = (event: MessageEvent<string>) =>
      dispatch(JSON.parse(event.data) as Message);
    socket.current.onclose = () => dispatch({ type: "dropped" });
  }

  function stop(): void {
    hangUp();
    dispatch({ type: "stopped" });
  }

  function answer(content?: string): void {
    send(content ? { type: "feedback_response", content } : { type: "feedback_skip" });
    dispatch({ type: "feedback_closed" });
  }

  return { state, start, stop, answer };
}
