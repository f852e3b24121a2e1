import { Button, Checkbox, SegmentedControl, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";

import { api, data, withFile } from "../api/client";
import { useAccess } from "../api/queries";
import { AssignmentPicker } from "../common/AssignmentPicker";
import { FileDrop } from "../common/FileDrop";
import { Card, Columns, Page } from "../common/Layout";
import { Problem } from "../common/States";
import { useChoices } from "../common/useChoices";

type Slot = "spec" | "submissions" | "earlier" | "groups";

async function upload(file?: File): Promise<string | undefined> {
  if (!file) return undefined;
  return (await data(api.POST("/uploads", { ...(await withFile(file)), body: {} }))).upload_id;
}

export default function NewRun() {
  const navigate = useNavigate();
  const { has_model, is_demo } = useAccess();
  const [{ from = is_demo ? "zip" : "canvas", course, assignment }, choose] = useChoices();
  const [files, setFiles] = useState<Partial<Record<Slot, File>>>({});
  const [review, setReview] = useState(false);
  const [asOf, setAsOf] = useState("");
  const pulls = from === "canvas";
  const starting = useMutation({
    mutationFn: async () => {
      const source = pulls
        ? {
            course_id: course,
            assignment_id: assignment,
            as_of: asOf ? new Date(asOf).toISOString() : null,
          }
        : { submissions_upload_id: await upload(files.submissions) };
      const body = {
        ...source,
        review,
        spec_upload_id: await upload(files.spec),
        earlier_upload_id: await upload(files.earlier),
        groups_upload_id: await upload(files.groups),
      };
      return data(api.POST("/runs", { body }));
    },
    onSuccess: ({ run_id }) => navigate(`/runs/${run_id}`),
  });
  const drop = (slot: Slot, label: string, hint: string) => (
    <FileDrop
      label={label}
      hint={hint}
      chosen={files[slot]}
      onFiles={([file]) => setFiles({ ...files, [slot]: file })}
    />
  );

  return (
    <Page title="New run" back={{ to: "/runs", label: "Grading" }} width="narrow">
      <Card
        title="Submissions"
        actions={
          <SegmentedControl
            size="xs"
            aria-label="Where they come from"
            value={from}
            data={[
              { value: "canvas", label: "From Canvas" },
              { value: "zip", label: "From a zip" },
            ]}
            onChange={(value) => choose({ from: value })}
          />
        }
      >
        {pulls ? (
          <AssignmentPicker />
        ) : (
          drop(
            "submissions",
            "Drop the submissions",
            "Canvas's zip, or an archive with an entry for each student",
          )
        )}
      </Card>
      <Card title="How to grade">
        {drop(
          "spec",
          "Drop the spec",
          "homeroom.toml or its folder as a zip, a Gradescope autograder, or autograding.json",
        )}
        {pulls && !files.spec && (
          <Text size="sm" c="dimmed">
            With no spec, no code is run, and you mark by the assignment&apos;s rubric.
          </Text>
        )}
        <Checkbox
          label="Have the agents propose a score for each criterion"
          description={
            has_model
              ? "The work goes to this server's model, without names."
              : "This server has no model."
          }
          disabled={!has_model}
          checked={review}
          onChange={(event) => setReview(event.target.checked)}
        />
        <Text component="details" size="sm">
          <summary>More options</summary>
          <Stack gap="sm" mt="sm">
            {pulls && (
              <TextInput
                type="datetime-local"
                label="Take the last attempt up to"
                value={asOf}
                onChange={(event) => setAsOf(event.target.value)}
              />
            )}
            <Columns>
              {drop("earlier", "Drop an earlier term", "Its submissions are compared with these")}
              {drop(
                "groups",
                "Drop a list of groups",
                "A CSV of ids and groups, whose members are not compared",
              )}
            </Columns>
          </Stack>
        </Text>
      </Card>
      <Problem error={starting.error} />
      <Button
        w="fit-content"
        disabled={pulls ? !assignment : !files.spec || !files.submissions}
        loading={starting.isPending}
        onClick={() => starting.mutate()}
      >
        Start grading
      </Button>
    </Page>
  );
}
