import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { Link } from "react-router";

import { api, data } from "../api/client";
import { hasEnded } from "../api/useStanding";
import { JobRow } from "../common/JobRow";
import { Page, Rows } from "../common/Layout";
import { Empty, Loaded } from "../common/States";

export default function Runs() {
  const runs = useQuery({
    queryKey: ["runs"],
    queryFn: () => data(api.GET("/runs", { params: { query: { limit: 200 } } })),
    staleTime: 0,
    refetchInterval: ({ state }) => state.data?.runs.every(hasEnded) === false && 2000,
  });
  return (
    <Page
      title="Grading"
      lead="Your runs, and those shared with you"
      width="narrow"
      actions={
        <Button component={Link} to="new" leftSection={<Plus size={16} />}>
          New run
        </Button>
      }
    >
      <Loaded query={runs}>
        {({ runs }) =>
          runs.length === 0 ? (
            <Empty title="No run yet">
              Pull a class from Canvas, or drop a zip of submissions.
            </Empty>
          ) : (
            <Rows>
              {runs.map((run) => (
                <JobRow
                  key={run.run_id}
                  to={run.run_id}
                  title={run.title ?? `Run ${run.run_id.slice(0, 8)}`}
                  job={run}
                />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Page>
  );
}
