import { Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { api, data } from "../api/client";
import { cache } from "../api/queries";
import { Form } from "../common/Form";
import { Card } from "../common/Layout";
import { Notice } from "../common/States";

export function Share({ run_id }: { run_id: string }) {
  const sharing = useMutation({
    mutationFn: ({ users = "" }: Record<string, string>) =>
      data(
        api.POST("/runs/{run_id}/share", {
          params: { path: { run_id } },
          body: { users: users.split("\n").flatMap((line) => line.trim() || []) },
        }),
      ),
    onSuccess: () => cache.invalidateQueries({ queryKey: ["review", run_id] }),
  });
  return (
    <Card title="Share the reviewing">
      <Form action="Split the class" mutation={sharing}>
        <Textarea
          name="users"
          label="Teachers and teaching assistants"
          description="A name or Canvas id on each line, yours too if you take a part"
          required
        />
      </Form>
      {sharing.data && (
        <Notice tone="good">
          {sharing.data.reviewers
            .map(({ name, submissions }) => `${name} has ${submissions.length}.`)
            .join(" ")}
        </Notice>
      )}
    </Card>
  );
}
