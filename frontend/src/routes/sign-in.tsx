import { Button, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useRouter, useSearch } from "@tanstack/react-router";
import { useEffect } from "react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout, Message } from "@/components/ui/callout";
import { Form, useFields } from "@/components/ui/form";
import { Entrance } from "@/features/accounts/entrance";
import { authQuery, useEnter } from "@/features/accounts/queries";
import { SsoButton } from "@/features/accounts/sso-button";
import { localPath } from "@/lib/search";

export default function SignInPage() {
  const { next, sso_error } = useSearch({ from: "/sign-in" });
  const router = useRouter();
  const auth = useQuery(authQuery).data;
  const signIn = useEnter((body: Schemas["SignInIn"]) => unwrap(api.POST("/api/v1/auth/sign-in", { body })));
  const { values, bind, otherError } = useFields({ username: "", password: "" }, signIn.error);
  const signedIn = Boolean(auth?.user);
  useEffect(() => {
    if (signedIn && router.latestLocation.pathname === "/sign-in") router.history.replace(localPath(next));
  }, [signedIn, next, router]);

  return (
    <Entrance title="Sign in">
      <SsoButton next={next} error={sso_error} />
      {auth?.needs_setup ? (
        <Callout tone="info" title="This instance has no admin yet">
          <Message>
            Open the one-time link that `pmemdash up` printed when it started. It creates the first one.
          </Message>
        </Callout>
      ) : (
        <Form onSubmit={() => signIn.mutate(values)}>
          <TextInput
            label="User name"
            autoComplete="username"
            autoFocus
            required
            withAsterisk={false}
            {...bind("username")}
          />
          <TextInput
            label="Password"
            type="password"
            autoComplete="current-password"
            required
            withAsterisk={false}
            {...bind("password")}
          />
          <ErrorCallout error={otherError} />
          <Button type="submit" loading={signIn.isPending}>
            Sign in
          </Button>
        </Form>
      )}
    </Entrance>
  );
}
