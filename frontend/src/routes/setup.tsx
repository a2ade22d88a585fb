import { Button, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Form, useFields } from "@/components/ui/form";
import { ButtonLink } from "@/components/ui/links";
import { Redirect } from "@/components/ui/redirect";
import { Entrance } from "@/features/accounts/entrance";
import { NewPasswordInput, UsernameInput } from "@/features/accounts/fields";
import { authQuery, useEnter } from "@/features/accounts/queries";

export default function SetupPage() {
  const token = new URLSearchParams(useLocation().hash).get("token");
  const auth = useQuery(authQuery).data;
  const create = useEnter((body: Schemas["SetupIn"]) => unwrap(api.POST("/api/v1/auth/setup", { body })));
  const { values, bind, otherError } = useFields({ username: "", password: "" }, create.error);

  if (auth?.user) return <Redirect to="/" />;
  if (auth && !auth.needs_setup) {
    return (
      <Entrance title="Already set up">
        <Text>This link works once, and the first admin exists.</Text>
        <ButtonLink to="/sign-in">Sign in</ButtonLink>
      </Entrance>
    );
  }
  return (
    <Entrance title="Create the first admin" about="Admins register hosts and say where benchmarks may write.">
      {token ? (
        <Form onSubmit={() => create.mutate({ token, ...values })}>
          <UsernameInput {...bind("username")} />
          <NewPasswordInput {...bind("password")} />
          <ErrorCallout error={otherError} />
          <Button type="submit" loading={create.isPending}>
            Create admin
          </Button>
        </Form>
      ) : (
        <Callout tone="warning">This address lacks its token. Open the whole link, with the part after the #.</Callout>
      )}
    </Entrance>
  );
}
