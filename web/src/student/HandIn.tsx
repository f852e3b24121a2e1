// Shows what would go to Canvas, sends it, and shows the receipt.
import { Button, Group, Text, Textarea, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api, data, withFile } from "../api/client";
import { cache, useAccess } from "../api/queries";
import type { Assignment, AssignmentIds, Output } from "../api/types";
import { FileDrop } from "../common/FileDrop";
import { counted, time } from "../common/format";
import { Card } from "../common/Layout";
import { Outside } from "../common/Outside";
import { Notice, Problem, Warnings } from "../common/States";
import { ServerToken } from "../shell/SignIn";

type Work = { file?: File; url?: string; text?: string };

function Parcel({ parcel }: { parcel: Output<"submit_work"> }) {
  const { status, receipt, files, url, text, warnings } = parcel;
  if (receipt) {
    return (
      <Notice tone="good">
        Canvas has attempt {receipt.attempt}, from {time(receipt.submitted_at)}
        {receipt.late && ", marked late"}. <Outside href={receipt.url}>See it in Canvas</Outside>
      </Notice>
    );
  }
  return (
    <>
      <Text size="sm">
        {status === "elsewhere" ? "This is handed in elsewhere: " : "This will go to Canvas: "}
        <b>{files.map(({ name, size }) => `${name} (${counted(size, "byte")})`).join(", ")}</b>
        {url && <Outside href={url}>{url}</Outside>}
        {text && <b>the text of your answer</b>}
      </Text>
      <Warnings of={warnings} />
    </>
  );
}

export function HandIn({ ids, assignment }: { ids: AssignmentIds; assignment: Assignment }) {
  const { has_key } = useAccess();
  const [work, setWork] = useState<Work>({});
  const sending = useMutation({
    mutationFn: (digest?: string) =>
      data(
        api.POST("/courses/{course_id}/assignments/{assignment_id}/submit", {
          params: { path: ids },
          body: { url: work.url || undefined, text: work.text || undefined, yes: !!digest, digest },
          ...(work.file && withFile(work.file)),
        }),
      ),
    async onSuccess({ receipt }) {
      if (!receipt) return;
      for (const name of ["due", "assignments", "assignment", "feedback"])
        await cache.invalidateQueries({ queryKey: [name] });
    },
  });
  const takes = (type: string) => assignment.submission_types.includes(`online_${type}`);
  if (!["upload", "url", "text_entry"].some(takes)) return null;
  const change = (changes: Work) => {
    setWork({ ...work, ...changes });
    sending.reset();
  };
  const parcel = sending.data;

  return (
    <Card title="Hand in">
      {!has_key ? (
        <ServerToken />
      ) : (
        <>
          {takes("upload") && (
            <FileDrop
              label="Drop your file"
              hint={assignment.allowed_extensions.join(", ") || "One file, or a zip"}
              chosen={work.file}
              onFiles={([file]) => change({ file })}
            />
          )}
          {takes("url") && (
            <TextInput
              label="Address"
              placeholder="Your repository, if left empty"
              value={work.url ?? ""}
              onChange={(event) => change({ url: event.target.value, file: undefined })}
            />
          )}
          {takes("text_entry") && (
            <Textarea
              label="Text"
              placeholder="Your Notion page, if left empty"
              rows={4}
              value={work.text ?? ""}
              onChange={(event) => change({ text: event.target.value, file: undefined })}
            />
          )}
          <Problem error={sending.error} />
          {parcel && <Parcel parcel={parcel} />}
          {parcel?.status === "preview" ? (
            <Group grow>
              <Button variant="default" onClick={sending.reset}>
                Not yet
              </Button>
              <Button onClick={() => sending.mutate(parcel.digest)}>Hand it in</Button>
            </Group>
          ) : (
            <Button
              variant="default"
              loading={sending.isPending}
              onClick={() => sending.mutate(undefined)}
            >
              See what will be sent
            </Button>
          )}
        </>
      )}
    </Card>
  );
}
