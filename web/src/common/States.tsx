// What a view shows while it waits, when it has nothing, and when it fails.
import { Button, Group, Loader, Paper, Progress, Stack, Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import type { Standing } from "../api/types";
import classes from "./common.module.css";
import { Page } from "./Layout";
import type { Tone } from "./Tag";

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <div className={classes.notice} data-tone={tone} role={tone === "bad" ? "alert" : "note"}>
      {children}
    </div>
  );
}

export function Warnings({ of }: { of: string[] }) {
  return of.map((warning, index) => (
    <Notice key={index} tone="caution">
      {warning}
    </Notice>
  ));
}

export function Problem(props: { error: { message: string } | null; retry?: () => unknown }) {
  if (!props.error) return null;
  return (
    <Notice tone="bad">
      <Group justify="space-between" gap="xs">
        {props.error.message}
        {props.retry && (
          <Button size="compact-sm" variant="default" onClick={() => void props.retry?.()}>
            Try again
          </Button>
        )}
      </Group>
    </Notice>
  );
}

export function Loading() {
  return (
    <Group justify="center" p="xl" role="status" aria-label="Loading">
      <Loader size="sm" />
    </Group>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <Paper withBorder p="xl" ta="center">
      <Text fw={600}>{title}</Text>
      <Text c="dimmed" size="sm">
        {children}
      </Text>
    </Paper>
  );
}

type LoadedProps<Data> = {
  query: UseQueryResult<Data>;
  /** For a page whose title is in the data: the one to show until then. */
  page?: string;
  children: (data: Data) => ReactNode;
};

export function Loaded<Data>({ query, page, children }: LoadedProps<Data>) {
  // What is there stays when it cannot be read again, along with anything that is being typed.
  if (query.data !== undefined) {
    return (
      <>
        <Problem error={query.error} retry={query.refetch} />
        {children(query.data)}
      </>
    );
  }
  const state = query.error ? <Problem error={query.error} retry={query.refetch} /> : <Loading />;
  return page ? <Page title={page}>{state}</Page> : state;
}

export function LiveProgress({ standing: { status, progress } }: { standing: Standing }) {
  const text = progress?.text ?? (status === "queued" ? "Waiting for a worker" : "Starting");
  const total = progress?.total ?? 0;
  return (
    <Stack gap={6}>
      <Text size="sm" role="status">
        {total > 0 ? `${text}: ${progress?.done} of ${total}` : text}
      </Text>
      <Progress
        value={progress && total > 0 ? (100 * progress.done) / total : 100}
        animated={total === 0}
        aria-label={text}
      />
    </Stack>
  );
}
