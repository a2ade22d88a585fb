import { Button, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { allPages } from "@/api/paging";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Form, useFields } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Empty, Section } from "@/components/ui/page";
import { tokensQuery, useIsAdmin, useIsMember, useUser } from "@/features/accounts/queries";
import { TokenTable } from "@/features/accounts/token-table";
import { shellCommand } from "@/lib/shell";

function NewToken({ token }: { token: Schemas["NewToken"] }) {
  const example = [
    shellCommand([["export", `PMEMDASH_URL=${location.origin}`, `PMEMDASH_TOKEN=${token.token}`]]),
    'curl -H "Authorization: Bearer $PMEMDASH_TOKEN" "$PMEMDASH_URL/api/v1/runs"',
  ];
  return (
    <Callout tone="good" title={`Copy the token “${token.name}” now. It is not shown again.`}>
      <CodeBlock name="the token">{token.token}</CodeBlock>
      <Text>The command line reads these two variables, and curl can use them too:</Text>
      <CodeBlock name="the example">{example.join("\n")}</CodeBlock>
    </Callout>
  );
}

const SCOPES = [
  { value: "read", label: "Read" },
  { value: "write", label: "Read and write" },
  { value: "admin", label: "Admin" },
];
const LIFETIMES = [
  { value: "7", label: "In 7 days" },
  { value: "30", label: "In 30 days" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "Never" },
];

function OthersTokens() {
  const me = useUser()?.id;
  const query = useQuery({
    queryKey: ["tokens", "everyone"],
    queryFn: () =>
      allPages(({ params }) => api.GET("/api/v1/tokens", { params: { query: { ...params.query, everyone: true } } })),
    select: (tokens) => tokens.filter(({ user }) => user.id !== me),
  });
  return (
    <Section title="Other people’s tokens">
      <Loaded query={query}>
        {(tokens) => (tokens.length ? <TokenTable tokens={tokens} withOwners /> : <Text c="dimmed">None.</Text>)}
      </Loaded>
    </Section>
  );
}

export default function TokensTab() {
  const tokens = useQuery(tokensQuery);
  const [isMember, isAdmin] = [useIsMember(), useIsAdmin()];
  const create = useAction((body: Schemas["TokenIn"]) => unwrap(api.POST("/api/v1/tokens", { body })), ["tokens"]);
  const initial = { name: "", scope: isMember ? "write" : "read", expires_in_days: "90" };
  const { values, set, bind, otherError } = useFields(initial, create.error);
  const body = {
    name: values.name,
    scope: values.scope as Schemas["TokenOut"]["scope"],
    expires_in_days: Number(values.expires_in_days) || null,
  };
  const revoked = tokens.isSuccess && !tokens.data.some((token) => token.id === create.data?.id);
  return (
    <Stack>
      <Section
        title="Your tokens"
        about="A token lets scripts and the command line act as you, within its scope."
        actions={
          <Button component="a" href="/docs" variant="default">
            Browse the API
          </Button>
        }
      >
        <Form onSubmit={() => create.mutate(body, { onSuccess: () => set("name", "") })}>
          <Group align="flex-end" gap="xs">
            <TextInput
              label="Token name"
              placeholder="Such as nightly CI"
              required
              withAsterisk={false}
              flex="0 1 20rem"
              {...bind("name")}
            />
            <NativeSelect label="Scope" data={SCOPES.slice(0, isAdmin ? 3 : isMember ? 2 : 1)} {...bind("scope")} />
            <NativeSelect label="Expires" data={LIFETIMES} {...bind("expires_in_days")} />
            <Button type="submit" loading={create.isPending}>
              Create token
            </Button>
          </Group>
          <ErrorCallout error={otherError} />
        </Form>
        {create.data && !revoked && <NewToken token={create.data} />}
        <Loaded query={tokens}>
          {(rows) =>
            rows.length ? (
              <TokenTable tokens={rows} />
            ) : (
              <Empty title="You have no tokens" about="Name one after the place where it will be used." />
            )
          }
        </Loaded>
      </Section>
      {isAdmin && <OthersTokens />}
    </Stack>
  );
}
