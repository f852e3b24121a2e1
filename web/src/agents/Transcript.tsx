import { Button, Group, Loader, Stack, Text, TextInput } from "@mantine/core";
import { memo, useEffect, useRef } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

import { counted } from "../common/format";
import { Card } from "../common/Layout";
import { Outside } from "../common/Outside";
import classes from "../common/prose.module.css";
import { Empty, Loading, Notice } from "../common/States";
import type { RunState } from "./useFlowRun";

const components: Components = {
  a: ({ href, children }) => <Outside href={href}>{children}</Outside>,
  img: ({ alt }) => `[Picture: ${alt ?? ""}]`,
  input: ({ checked }) => (checked ? "☑" : "☐"),
};

/** Any HTML in it is shown as text. */
const Reply = memo(function Reply({ text }: { text: string }) {
  return (
    <Text component="div" size="sm" className={classes.prose}>
      <Markdown remarkPlugins={[remarkGfm]} components={components}>
        {text}
      </Markdown>
    </Text>
  );
});

function Question({
  asked,
  answer,
}: {
  asked: NonNullable<RunState["asked"]>;
  answer: (content?: string) => void;
}) {
  return (
    <Notice tone="accent">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          answer(new FormData(event.currentTarget).get("answer") as string);
        }}
      >
        <TextInput name="answer" label={`${asked.agent} asks: ${asked.question}`} autoFocus />
        <Group gap="xs" mt="xs">
          <Button size="xs" type="submit">
            Answer
          </Button>
          <Button size="xs" variant="default" onClick={() => answer()}>
            Skip
          </Button>
        </Group>
      </form>
    </Notice>
  );
}

export function Transcript({
  state,
  answer,
}: {
  state: RunState;
  answer: (content?: string) => void;
}) {
  const { status, turns, asked, failure, tokens, isScripted } = state;
  const top = useRef<HTMLDivElement>(null);
  const hasBegun = turns.length > 0 || !!failure;
  // On a phone it lies below every agent's editor.
  useEffect(() => {
    if (top.current && top.current.getBoundingClientRect().top > innerHeight)
      top.current.scrollIntoView();
  }, [hasBegun]);
  if (status === "idle")
    return (
      <Empty title="Nothing has run yet">
        Each agent sees the question, and what the steps before it wrote.
      </Empty>
    );
  return (
    <Stack gap="sm" ref={top}>
      {isScripted && (
        <Notice tone="caution">These replies are scripted. No model was asked.</Notice>
      )}
      {status === "running" && turns.length === 0 && <Loading />}
      {turns.map(({ agent, agent_id, content, isDone }, index) => (
        <Card
          key={index}
          title={agent}
          actions={
            status === "running" && !isDone && asked?.agent_id !== agent_id && <Loader size="xs" />
          }
        >
          <Reply text={isDone ? content : content.replace(/\[FEEDBACK_REQUEST:.*/s, "")} />
          {!isDone && asked?.agent_id === agent_id && <Question asked={asked} answer={answer} />}
        </Card>
      ))}
      {failure && <Notice tone="bad">{failure}</Notice>}
      <Text size="sm" c="dimmed" role="status">
        {status === "stopped" && "Stopped."}
        {status === "completed" && (tokens ? `Done, with ${counted(tokens, "token")}.` : "Done.")}
      </Text>
    </Stack>
  );
}
