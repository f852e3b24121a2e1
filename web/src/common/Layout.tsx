// The frames that views are made of.
import { Anchor, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import classes from "./common.module.css";

type PageProps = {
  title: string;
  lead?: ReactNode;
  back?: { to: string; label: string };
  actions?: ReactNode;
  width?: "narrow" | "wide";
  children?: ReactNode;
};

export function Page({ title, lead, back, actions, width, children }: PageProps) {
  return (
    <Stack className={classes.page} data-width={width}>
      <title>{`${title} · Homeroom`}</title>
      <Group justify="space-between" align="flex-end">
        <div>
          {back && (
            <Anchor component={Link} to={back.to} size="sm" display="flex" w="fit-content">
              <ChevronLeft size={20} />
              {back.label}
            </Anchor>
          )}
          <Title size="h2">{title}</Title>
          {lead && (
            <Text c="dimmed" size="sm" component="div" mt={2}>
              {lead}
            </Text>
          )}
        </div>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

export function Card(props: { title?: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <Paper component="section" aria-label={props.title} withBorder p="md">
      <Stack gap="sm">
        {props.title && (
          <Group justify="space-between">
            <Title order={2} size="h5">
              {props.title}
            </Title>
            {props.actions}
          </Group>
        )}
        {props.children}
      </Stack>
    </Paper>
  );
}

/** Two columns, or one on a phone. */
export function Columns({ withAside, children }: { withAside?: true; children: ReactNode }) {
  return (
    <div className={classes.columns} data-aside={withAside}>
      {children}
    </div>
  );
}

export function Rows({ children }: { children: ReactNode }) {
  return (
    <Paper component="ul" withBorder className={classes.rows}>
      {children}
    </Paper>
  );
}

export function Row(props: {
  to: string;
  title: string;
  detail?: ReactNode;
  below?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <li>
      <Link to={props.to} className={classes.row}>
        <div>
          <Text fw={600}>{props.title}</Text>
          <Text c="dimmed" size="sm">
            {props.detail}
          </Text>
        </div>
        {props.children}
      </Link>
      {props.below}
    </li>
  );
}
