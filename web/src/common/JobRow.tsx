import { time } from "./format";
import { Row } from "./Layout";
import { StatusTag } from "./Tag";

type Job = { status: string; submitted_at: string; error?: { message: string } | null };

/** A task or a run, in a list. */
export function JobRow({ to, title, job }: { to: string; title: string; job: Job }) {
  return (
    <Row to={to} title={title} detail={job.error?.message ?? time(job.submitted_at)}>
      <StatusTag status={job.status} />
    </Row>
  );
}
