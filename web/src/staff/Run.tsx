// A run while it is graded, and then the frame around its three views.
import { useQuery } from "@tanstack/react-query";
import { Suspense } from "react";
import { Link, NavLink, Outlet, useOutletContext, useParams } from "react-router";

import { api, data } from "../api/client";
import { reviewQuery } from "../api/queries";
import type { Review } from "../api/types";
import { useStanding } from "../api/useStanding";
import { counted } from "../common/format";
import { Card, Page } from "../common/Layout";
import { SaveButton } from "../common/SaveButton";
import { LiveProgress, Loaded, Loading, Problem } from "../common/States";
import { Tabs } from "../shell/Shell";

const back = { to: "/runs", label: "Grading" };

export function useReview(): Review {
  return useOutletContext();
}

function Graded({ run_id }: { run_id: string }) {
  const options = { params: { path: { run_id } }, parseAs: "blob" } as const;
  return (
    <Loaded query={useQuery(reviewQuery(run_id))} page="Run">
      {(review) => (
        <Page
          title={review.title}
          back={back}
          lead={
            counted(review.submissions.length, "submission") +
            (review.model ? ` · scores proposed by ${review.model}` : "")
          }
          actions={
            <>
              <SaveButton
                label="Gradebook CSV"
                name="grades.csv"
                load={() => data(api.GET("/runs/{run_id}/grades.csv", options))}
              />
              <SaveButton
                label="Reports"
                name="reports.zip"
                load={() => data(api.GET("/runs/{run_id}/reports.zip", options))}
              />
            </>
          }
        >
          <Tabs label="Run">
            <NavLink to="." end>
              Class
            </NavLink>
            <NavLink to="similarity">Similarity</NavLink>
            {review.is_own && <NavLink to="post">Post grades</NavLink>}
          </Tabs>
          <Suspense fallback={<Loading />}>
            <Outlet context={review} />
          </Suspense>
        </Page>
      )}
    </Loaded>
  );
}

export default function Run() {
  const { run = "" } = useParams();
  return (
    <Loaded query={useStanding("run", run)} page="Run">
      {(standing) =>
        standing.status === "completed" ? (
          <Graded run_id={run} />
        ) : standing.error ? (
          <Page
            title="This run failed"
            back={back}
            width="narrow"
            lead={<Link to="/runs/new">Start another</Link>}
          >
            <Problem error={standing.error} />
          </Page>
        ) : (
          <Page
            title="Grading the class"
            back={back}
            width="narrow"
            lead="It carries on if you leave this page."
          >
            <Card>
              <LiveProgress standing={standing} />
            </Card>
          </Page>
        )
      }
    </Loaded>
  );
}
