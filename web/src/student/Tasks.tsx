import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { api, data } from "../api/client";
import { hasEnded } from "../api/useStanding";
import { JobRow } from "../common/JobRow";
import { Page, Rows } from "../common/Layout";
import { Empty, Loaded } from "../common/States";

export default function Tasks() {
  const tasks = useQuery({
    queryKey: ["tasks"],
    queryFn: () => data(api.GET("/tasks", { params: { query: { limit: 500 } } })),
    staleTime: 0,
    refetchInterval: ({ state }) => state.data?.tasks.every(hasEnded) === false && 1000,
  });
  return (
    <Page title="Tasks" lead="Each request for a workspace, newest first" width="narrow">
      <Loaded query={tasks}>
        {({ tasks }) =>
          tasks.length === 0 ? (
            <Empty title="No task yet">
              Open an assignment that is <Link to="/">due</Link>, and create its workspace.
            </Empty>
          ) : (
            <Rows>
              {tasks.map((task) => (
                <JobRow
                  key={task.task_id}
                  to={`/tasks/${task.task_id}`}
                  title={
                    task.assignment_name ?? `An assignment of course ${task.request.course_id}`
                  }
                  job={task}
                />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Page>
  );
}
