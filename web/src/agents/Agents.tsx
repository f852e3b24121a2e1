import { Button, Group, Stack, Textarea } from "@mantine/core";
import { randomId, useLocalStorage } from "@mantine/hooks";
import { ArrowRight, Play, Plus, Square } from "lucide-react";
import { Fragment, useState } from "react";

import { Card, Columns, Page } from "../common/Layout";
import { Tag } from "../common/Tag";
import { AgentEditor } from "./AgentEditor";
import { type Agent, examples, type Flow, stepsOf } from "./flow";
import { Transcript } from "./Transcript";
import { useFlowRun } from "./useFlowRun";

function Diagram({ agents }: { agents: Agent[] }) {
  return (
    <Group
      gap={6}
      role="img"
      aria-label={
        stepsOf(agents)
          .map((step) => step.map(({ name }) => name).join(" beside "))
          .join(", then ") || "No agent"
      }
    >
      {stepsOf(agents).map((step, index) => (
        <Fragment key={index}>
          {index > 0 && <ArrowRight size={14} />}
          <Stack gap={4}>
            {step.map(({ id, name }) => (
              <Tag key={id} tone="accent">
                {name || id}
              </Tag>
            ))}
          </Stack>
        </Fragment>
      ))}
    </Group>
  );
}

export default function Agents() {
  const [flow, setFlow] = useLocalStorage<Flow>({
    key: "homeroom.flow",
    defaultValue: examples.Grader,
    getInitialValueInEffect: false,
  });
  const [replaced, setReplaced] = useState<Flow>();
  const { state, start, stop, answer } = useFlowRun();
  const setAgents = (agents: Agent[]) => setFlow({ ...flow, agents });
  const replace = (other: Flow, kept?: Flow) => {
    setReplaced(kept);
    setFlow(other);
  };
  return (
    <Page
      title="Agents"
      lead="Your own flow, kept in this browser. Nothing checks its words, so grade a real class under Grading."
      actions={
        <>
          {replaced && (
            <Button variant="subtle" size="xs" onClick={() => replace(replaced)}>
              Undo
            </Button>
          )}
          {Object.entries(examples).map(([name, example]) => (
            <Button
              key={name}
              variant="default"
              size="xs"
              onClick={() => replace(example, replaced ?? flow)}
            >
              {name} example
            </Button>
          ))}
        </>
      }
    >
      <Columns>
        <Stack gap="sm">
          <Card title="Flow">
            <Diagram agents={flow.agents} />
            <Textarea
              label="Question"
              rows={6}
              resize="vertical"
              value={flow.question}
              onChange={(event) => setFlow({ ...flow, question: event.target.value })}
            />
            {state.status === "running" ? (
              <Button variant="default" leftSection={<Square size={14} />} onClick={stop}>
                Stop
              </Button>
            ) : (
              <Button leftSection={<Play size={14} />} onClick={() => start(flow)}>
                Run
              </Button>
            )}
          </Card>
          {flow.agents.map(({ id }, index) => (
            <AgentEditor key={id} agents={flow.agents} index={index} onChange={setAgents} />
          ))}
          <Button
            variant="default"
            leftSection={<Plus size={14} />}
            onClick={() =>
              setAgents([
                ...flow.agents,
                {
                  id: randomId("agent-"),
                  name: `Agent ${flow.agents.length + 1}`,
                  system_message: "",
                  isBesidePrevious: false,
                },
              ])
            }
          >
            Add an agent
          </Button>
        </Stack>
        <Transcript state={state} answer={answer} />
      </Columns>
    </Page>
  );
}
