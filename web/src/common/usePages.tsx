import { Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { useChoices } from "./useChoices";

const pageSize = 50;

/** The items of the page that the address names, and the buttons that turn it. */
export function usePages<Item>(items: Item[]): [Item[], ReactNode] {
  const [choices, choose] = useChoices();
  const last = Math.max(1, Math.ceil(items.length / pageSize));
  const page = Math.min(Math.max(Math.trunc(Number(choices.page)) || 1, 1), last);
  const turn = (label: string, to: number) => (
    <Button
      variant="default"
      size="xs"
      disabled={to < 1 || to > last}
      onClick={() => choose({ page: String(to) })}
    >
      {label}
    </Button>
  );
  const pager = last > 1 && (
    <Group justify="center">
      {turn("Previous", page - 1)}
      <Text size="sm">
        Page {page} of {last}
      </Text>
      {turn("Next", page + 1)}
    </Group>
  );
  return [items.slice((page - 1) * pageSize, page * pageSize), pager];
}
