import type { Gradebook, Output } from "../api/types";

/** As on the server, the start of a run's id is enough. */
export function assignmentOf(
  { assignments = [] }: Output<"list_runs">,
  run: string,
): Gradebook | undefined {
  const start = run.trim().toLowerCase();
  return assignments.find(({ runs }) => runs.some(({ run_id }) => run_id.startsWith(start)));
}
