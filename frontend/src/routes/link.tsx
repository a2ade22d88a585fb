import { Button, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import { AUTH_KEY } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Form, useFields } from "@/components/ui/form";
import { ButtonLink } from "@/components/ui/links";
import { Loading } from "@/components/ui/loaded";
import { Redirect } from "@/components/ui/redirect";
import { Entrance } from "@/features/accounts/entrance";
import { NewPasswordInput, UsernameInput } from "@/features/accounts/fields";
import { useEnter, useUser } from "@/features/accounts/queries";
import { ROLES } from "@/features/accounts/roles";

function LinkForm({ token, link }: { token: string; link: Schemas["LinkOut"] }) {
  const joins = link.kind === "invitation";
  const current = useUser();
  const enter = useEnter(({ username, password }: Record<"username" | "password", string>) =>
    joins
      ? unwrap(api.POST("/api/v1/auth/join", { body: { token, username, password } }))
      : unwrap(api.POST("/api/v1/auth/reset-password", { body: { token, password } })),
  );
  const { values, bind, otherError } = useFields({ username: link.username ?? "", password: "" }, enter.error);
  if (enter.isSuccess) return <Redirect to="/" />;
  return (
    <Entrance
      title={joins ? "Create your account" : "Set a new password"}
      about={joins ? `Your role: ${link.role}. ${ROLES[link.role].may}` : "This signs you out everywhere else."}
    >
      {current && current.username !== link.username && (
        <Callout tone="info">You are signed in as {current.username}. Using this link switches accounts.</Callout>
      )}
      <Form onSubmit={() => enter.mutate(values)}>
        <UsernameInput readOnly={!joins} autoFocus={joins} {...bind("username")} />
        <NewPasswordInput autoFocus={!joins} {...bind("password")} />
        <ErrorCallout error={otherError} />
        <Button type="submit" loading={enter.isPending}>
          {joins ? "Create account" : "Set password"}
        </Button>
      </Form>
    </Entrance>
  );
}

/** Where an invitation or a reset link leads. */
export default function LinkPage() {
  const token = new URLSearchParams(useLocation().hash).get("token") ?? "";
  const link = useQuery({
    queryKey: [...AUTH_KEY, "link", token], // so that it outlasts the sign-in that uses it up
    queryFn: () => unwrap(api.POST("/api/v1/auth/inspect-link", { body: { token } })),
    enabled: token !== "",
    staleTime: Infinity,
    gcTime: 0,
  });
  if (link.data) return <LinkForm key={token} token={token} link={link.data} />;
  if (token && !link.error) return <Loading />;
  return (
    <Entrance title="This link does not work">
      <Text>{link.error?.message ?? "It lacks its token. Open the whole link, with the part after the #."}</Text>
      <ButtonLink to="/sign-in">Sign in</ButtonLink>
    </Entrance>
  );
}
