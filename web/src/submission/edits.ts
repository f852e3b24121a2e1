// Saves staff's changes in the background and in order, so that nobody waits between keys.
import { useSyncExternalStore } from "react";

import { api, data } from "../api/client";
import { cache, submissionQuery } from "../api/queries";
import type { Edit, Input, Opened } from "../api/types";

export type Failure = { run: string; id: string; name: string; message: string };
type State = { saving: number; failures: Failure[] };

let state: State = { saving: 0, failures: [] };
const listeners = new Set<() => void>();
const latest = new Map<string, Promise<Opened>>();

function update(changes: Partial<State>): void {
  state = { ...state, ...changes };
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useEdits(): State {
  return useSyncExternalStore(subscribe, () => state);
}

export function dismiss(run: string, id: string): void {
  update({ failures: state.failures.filter((each) => each.run !== run || each.id !== id) });
}

export function isBeingSaved({ run_id, submission }: Opened): boolean {
  return latest.has(`${run_id} ${submission.id}`);
}

addEventListener("beforeunload", (event) => state.saving > 0 && event.preventDefault());

/**
 * Each change is made on the version that the one before it gave. If that one fails so does this,
 * or an "accept" could approve the score that staff had just replaced.
 */
async function enqueue(seen: Opened, send: (version: number) => Promise<Opened>): Promise<boolean> {
  const {
    run_id: run,
    submission: { id, name = id },
  } = seen;
  const key = `${run} ${id}`;
  const { queryKey } = submissionQuery(run, id);
  const saving = (latest.get(key) ?? Promise.resolve(seen)).then((before) =>
    send(before.submission.version),
  );
  latest.set(key, saving);
  update({ saving: state.saving + 1 });
  try {
    const saved = await saving;
    void cache.cancelQueries({ queryKey });
    cache.setQueryData(queryKey, saved);
    dismiss(run, id);
    return true;
  } catch (error) {
    dismiss(run, id);
    update({ failures: [...state.failures, { run, id, name, message: (error as Error).message }] });
    void cache.invalidateQueries({ queryKey });
    return false;
  } finally {
    if (latest.get(key) === saving) latest.delete(key);
    update({ saving: state.saving - 1 });
    void cache.invalidateQueries({ queryKey: ["review", run] });
    void cache.invalidateQueries({ queryKey: ["posting", run] });
  }
}

function paramsOf({ run_id, submission }: Opened) {
  return { path: { run_id, submission_id: submission.id } };
}

export function saveEdit(seen: Opened, edit: Edit): Promise<boolean> {
  return enqueue(seen, (version) =>
    data(
      api.POST("/runs/{run_id}/submissions/{submission_id}", {
        params: paramsOf(seen),
        body: { ...edit, version },
      }),
    ),
  );
}

export function saveAdjustment(seen: Opened, body: Input<"adjust_submission">): Promise<boolean> {
  return enqueue(seen, () =>
    data(
      api.POST("/runs/{run_id}/submissions/{submission_id}/adjust", {
        params: paramsOf(seen),
        body,
      }),
    ),
  );
}
