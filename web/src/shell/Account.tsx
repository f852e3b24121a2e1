import { Button, Code, Group, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api, data } from "../api/client";
import { cache } from "../api/queries";
import type { Input } from "../api/types";
import { Form } from "../common/Form";
import { inWords, outOf, time } from "../common/format";
import { Card, Page } from "../common/Layout";
import { Loaded, Notice, Problem } from "../common/States";
import { Tag } from "../common/Tag";

type ServiceProps = {
  name: string;
  purpose: string;
  isConnected: boolean;
  fields: Input<"change_account">;
};

function Service({ name, purpose, isConnected, fields }: ServiceProps) {
  const change = useMutation({
    mutationFn: (body: Record<string, string>) => data(api.PUT("/account", { body })),
    onSuccess: (account) => cache.setQueryData(["account"], account),
  });
  const disconnect = () =>
    change.mutate(Object.fromEntries(Object.keys(fields).map((field) => [field, ""])));
  return (
    <Card
      title={name}
      actions={
        <Tag tone={isConnected ? "good" : "plain"}>
          {isConnected ? "Connected" : "Not connected"}
        </Tag>
      }
    >
      <Text size="sm">{purpose}</Text>
      <Form action={isConnected ? "Replace" : `Connect ${name}`} mutation={change}>
        {Object.entries(fields).map(([field, label]) => (
          <TextInput
            key={field}
            name={field}
            label={label}
            type={field.endsWith("token") ? "password" : "text"}
            required
          />
        ))}
      </Form>
      {isConnected && (
        <Button variant="default" w="fit-content" onClick={disconnect}>
          Disconnect {name}
        </Button>
      )}
    </Card>
  );
}

function ApiTokens() {
  const tokens = useQuery({
    queryKey: ["tokens"],
    queryFn: () => data(api.GET("/account/tokens")),
  });
  const onSuccess = () => tokens.refetch();
  const adding = useMutation({
    mutationFn: ({ name = "" }: Record<string, string>) =>
      data(api.POST("/account/tokens", { body: { name } })),
    onSuccess,
  });
  const revoking = useMutation({
    mutationFn: (token_id: string) =>
      api.DELETE("/account/tokens/{token_id}", { params: { path: { token_id } } }),
    onSuccess,
  });
  return (
    <Card title="API tokens">
      <Text size="sm">For scripts, MCP and the agent socket.</Text>
      <Loaded query={tokens}>
        {({ tokens }) =>
          tokens.map(({ id, name, expires_at }) => (
            <Group key={id} justify="space-between">
              <Text size="sm">
                <b>{name}</b>, until {time(expires_at)}
              </Text>
              <Button size="xs" variant="default" onClick={() => revoking.mutate(id)}>
                Revoke
              </Button>
            </Group>
          ))
        }
      </Loaded>
      <Problem error={revoking.error} />
      {adding.data && revoking.variables !== adding.data.id && (
        <Notice tone="good">
          Copy it now, since it is shown once: <Code>{adding.data.token}</Code>
        </Notice>
      )}
      <Form action="Make a token" mutation={adding}>
        <TextInput name="name" label="What it is for" required />
      </Form>
    </Card>
  );
}

export default function Account() {
  const account = useQuery({ queryKey: ["account"], queryFn: () => data(api.GET("/account")) });
  const signingOut = useMutation({
    mutationFn: () => api.DELETE("/auth/session"),
    onSuccess() {
      localStorage.clear();
      location.assign("/");
    },
  });
  return (
    <Loaded query={account} page="Account">
      {({ name, canvas_url, has_github_token, has_notion_token, usage }) => (
        <Page
          title={name}
          lead={canvas_url}
          width="narrow"
          actions={
            <Button variant="default" onClick={() => signingOut.mutate()}>
              Sign out
            </Button>
          }
        >
          <Problem error={signingOut.error} />
          <Service
            name="GitHub"
            purpose="Coding assignments become private repositories."
            isConnected={has_github_token}
            fields={{ github_token: "GitHub token" }}
          />
          <Service
            name="Notion"
            purpose="Writing assignments become pages under one of yours."
            isConnected={has_notion_token}
            fields={{
              notion_token: "Notion token",
              notion_parent_page_id: "Address of the parent page",
            }}
          />
          <ApiTokens />
          <Card title="Used today">
            {usage.map(({ resource, used, limit }) => (
              <Group key={resource} justify="space-between" fz="sm">
                {inWords(resource)}
                <span>{outOf(used, limit)}</span>
              </Group>
            ))}
          </Card>
        </Page>
      )}
    </Loaded>
  );
}
