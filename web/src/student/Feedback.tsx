import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { api, data } from "../api/client";
import type { AssignmentIds } from "../api/types";
import { counted, outOf } from "../common/format";
import { Card } from "../common/Layout";
import { Loaded, Notice } from "../common/States";
import { StatusTag } from "../common/Tag";

export function Feedback({ ids }: { ids: AssignmentIds }) {
  const feedback = useQuery({
    queryKey: ["feedback", ids],
    queryFn: () =>
      data(
        api.GET("/courses/{course_id}/assignments/{assignment_id}/feedback", {
          params: { path: ids },
        }),
      ),
  });
  return (
    <Card title="Feedback" actions={feedback.data && <StatusTag status={feedback.data.status} />}>
      <Loaded query={feedback}>
        {({ score, points_possible, points_deducted, is_for_latest_attempt, rubric, comments }) => (
          <>
            {score === null ? (
              <Text size="sm">There is no grade yet.</Text>
            ) : (
              <Text fz="h2" fw={650}>
                {outOf(score, points_possible)}
              </Text>
            )}
            {!!points_deducted && (
              <Text size="sm">After {counted(points_deducted, "point")} off for lateness.</Text>
            )}
            {score !== null && !is_for_latest_attempt && (
              <Notice tone="caution">This is for an earlier attempt.</Notice>
            )}
            {rubric.map((row, index) => (
              <div key={index}>
                <Group justify="space-between" fz="sm" fw={600}>
                  {row.description}
                  <span>{outOf(row.points, row.max_points)}</span>
                </Group>
                <Text size="sm">{[row.rating, row.comments].filter(Boolean).join(": ")}</Text>
              </div>
            ))}
            {comments.map(({ author, comment, files }, index) => (
              <Notice key={index} tone="plain">
                <b>{author}</b>
                {`\n${comment}`}
                {files.length > 0 && `\nAttached in Canvas: ${files.join(", ")}`}
              </Notice>
            ))}
          </>
        )}
      </Loaded>
    </Card>
  );
}
