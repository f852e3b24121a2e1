import { Button, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Outlet } from "react-router";

import { api, data } from "../api/client";
import { cache, useAccess } from "../api/queries";
import { setToken } from "../api/token";
import { Form } from "../common/Form";
import { Card, Page } from "../common/Layout";
import { Notice } from "../common/States";
import { useChoices } from "../common/useChoices";

const failures: Record<string, string> = {
  declined: "Canvas did not let Homeroom in. Try again, and choose Authorize.",
  expired: "That sign-in took too long, or was started in another browser. Try again.",
};

export function ServerToken() {
  const trying = useMutation({
    mutationFn: async ({ token = "" }: Record<string, string>) => {
      const bare = token.trim().replace(/^http.*[?&]token=/, "");
      setToken(/^[!-~]+$/.test(bare) ? bare : null);
      if ((await data(api.GET("/auth/status"))).has_key) return cache.resetQueries();
      setToken(null);
      throw new Error("That is not this server's token.");
    },
  });
  return (
    <Form action="Continue" mutation={trying}>
      <TextInput
        name="token"
        type="password"
        label="Server token"
        description="Paste the address that the server printed when it started, or its token."
        required
      />
    </Form>
  );
}

function PastedTokens() {
  const signingIn = useMutation({
    mutationFn: async (fields: Record<string, string>) => {
      const { canvas_token = "", github_token = "", github_username = "" } = fields;
      await api.POST("/auth/session", { body: { canvas_token, github_token, github_username } });
      setToken(null);
      await cache.resetQueries();
    },
  });
  return (
    <Form action="Sign in" mutation={signingIn}>
      <TextInput
        name="canvas_token"
        type="password"
        label="Canvas token"
        description="From Canvas's Account > Settings"
        required
      />
      <TextInput name="github_token" type="password" label="GitHub token" required />
      <TextInput name="github_username" label="GitHub user name" required />
    </Form>
  );
}

export function SignIn() {
  const access = useAccess();
  const failure = failures[useChoices()[0].sign_in ?? ""];
  const school = access.session_auth_enabled && new URL(access.canvas_institution_url).host;
  return (
    <Stack maw="28rem" mx="auto" mt="xl">
      <Page title="Sign in" lead={school && `With your account at ${school}`}>
        {failure && <Notice tone="bad">{failure}</Notice>}
        {access.canvas_sign_in && (
          <Button component="a" href="/auth/canvas" size="md" onClick={() => setToken(null)}>
            Sign in with Canvas
          </Button>
        )}
        {access.pasted_tokens && (
          <Card title="With tokens">
            <PastedTokens />
          </Card>
        )}
        {!school && (
          <Card>
            <ServerToken />
          </Card>
        )}
        {school && !access.canvas_sign_in && !access.pasted_tokens && (
          <Text>This server has no way to sign in. Ask its operator to set a developer key.</Text>
        )}
      </Page>
    </Stack>
  );
}

export function NeedsKey() {
  if (useAccess().has_key) return <Outlet />;
  return (
    <Page title="Grading" lead="It runs code, so it needs the server's token." width="narrow">
      <Card>
        <ServerToken />
      </Card>
    </Page>
  );
}
