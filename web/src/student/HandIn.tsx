// Shows what would go to Canvas, sends it, and shows the receipt.
import { Button, Group, SegmentedControl, Text, Textarea, TextInput } from "@mantine/core";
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

const forms = [
  { value: "files", label: "A file", type: "online_upload" },
  { value: "url", label: "An address", type: "online_url" },
  { value: "text", label: "Text", type: "online_text_entry" },
];

type Work = { form?: string; file?: File; url?: string; text?: string };

/** The parser only decodes entities: a tag's style would break the content security policy. */
function wordsIn(html: string): string {
  const bare = html.replace(/<\/(p|li|h\d|tr|pre)>|<br ?\/?>/g, "\n").replace(/<[^>]*>/g, "");
  const words = new DOMParser().parseFromString(bare, "text/html").body.textContent;
  return words.trim().replace(/\n+/g, "\n");
}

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
      </Text>
      {text && (
        <Text size="sm" mah="12rem" tabIndex={0} style={{ overflowY: "auto" }} component="div">
          <Notice tone="plain">{wordsIn(text)}</Notice>
        </Text>
      )}
      <Warnings of={warnings} />
    </>
  );
}

export function HandIn({ ids, assignment }: { ids: AssignmentIds; assignment: Assignment }) {
  const { has_key } = useAccess();
  const [work, setWork] = useState<Work>({});
  const taken = forms.filter(({ type }) => assignment.submission_types.includes(type));
  const form = work.form ?? taken[0]?.value;
  const sending = useMutation({
    // Canvas takes one form at a time, so only the one on show is sent.
    mutationFn: async (digest?: string) =>
      data(
        api.POST("/courses/{course_id}/assignments/{assignment_id}/submit", {
          params: { path: ids },
          body: {
            as: form,
            url: (form === "url" && work.url) || undefined,
            text: (form === "text" && work.text) || undefined,
            yes: !!digest,
            digest,
          },
          ...(form === "files" && work.file && (await withFile(work.file))),
        }),
      ),
    async onSuccess({ receipt }) {
      if (!receipt) return;
      for (const name of ["due", "assignments", "assignment", "feedback"])
        await cache.invalidateQueries({ queryKey: [name] });
    },
  });
  if (!form) return null;
  const change = (changes: Work) => {
    // The reset would drop the receipt that is on its way.
    if (sending.isPending && sending.variables) return;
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
          {taken.length > 1 && (
            <SegmentedControl
              size="xs"
              aria-label="What to hand in"
              data={taken}
              value={form}
              onChange={(form) => change({ form })}
            />
          )}
          {form === "files" && (
            <FileDrop
              label="Drop your file"
              hint={assignment.allowed_extensions.join(", ") || "One file, or a zip"}
              chosen={work.file}
              onFiles={([file]) => change({ file })}
            />
          )}
          {form === "url" && (
            <TextInput
              label="Address"
              placeholder="Your repository, if left empty"
              value={work.url ?? ""}
              onChange={(event) => change({ url: event.target.value })}
            />
          )}
          {form === "text" && (
            <Textarea
              label="Your answer"
              placeholder="Your Notion page, if left empty"
              rows={4}
              value={work.text ?? ""}
              onChange={(event) => change({ text: event.target.value })}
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
              disabled={form === "files" && !work.file}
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
