import { Text } from "@mantine/core";
import { FileCheck, Upload } from "lucide-react";
import { useState } from "react";

import classes from "./common.module.css";

type Props = {
  label: string;
  hint: string;
  chosen?: File;
  multiple?: true;
  onFiles: (files: File[]) => void;
};

/** The browser's own file input, which takes drops, stretched over a box. */
export function FileDrop({ label, hint, chosen, multiple, onFiles }: Props) {
  const [isOver, setOver] = useState(false);
  return (
    <div className={classes.drop} data-over={isOver || undefined}>
      {chosen ? <FileCheck color="var(--good)" /> : <Upload color="var(--accent)" />}
      <Text fw={600} size="sm">
        {chosen?.name ?? label}
      </Text>
      <Text c="dimmed" size="xs">
        {hint}
      </Text>
      <input
        type="file"
        aria-label={label}
        title=""
        multiple={multiple}
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
        onChange={({ currentTarget: input }) => {
          if (input.files?.length) onFiles([...input.files]);
          input.value = ""; // so that a mended file of the same name can be chosen
        }}
      />
    </div>
  );
}
