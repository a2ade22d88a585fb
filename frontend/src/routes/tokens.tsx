import { Button, Code, Group, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { Form, useFields } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { Age } from "@/components/ui/values";
import { tokensQuery } from "@/features/accounts/queries";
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

function Revoke({ token }: { token: Schemas["TokenOut"] }) {
  const params = { path: { token_id: token.id } };
  const revoke = useAction(() => unwrap(api.DELETE("/api/v1/tokens/{token_id}", { params })), ["tokens"]);
  return (
    <ConfirmButton
      small
      label="Revoke"
      question={`Revoke “${token.name}”?`}
      consequence="Scripts that use it are refused from now on."
      action={revoke}
    />
  );
}

export default function TokensPage() {
  const tokens = useQuery(tokensQuery);
  const create = useAction((body: Schemas["TokenIn"]) => unwrap(api.POST("/api/v1/tokens", { body })), ["tokens"]);
  const { values, set, bind, otherError } = useFields({ name: "" }, create.error);
  const revoked = tokens.isSuccess && !tokens.data.some((token) => token.id === create.data?.id);
  return (
    <Page title="API tokens" about="A token lets scripts and the command line act as you.">
      <Card>
        <Form onSubmit={() => create.mutate(values, { onSuccess: () => set("name", "") })}>
          <Group align="flex-start" gap="xs">
            <TextInput
              aria-label="Token name"
              placeholder="Name, such as nightly CI"
              required
              flex="0 1 20rem"
              {...bind("name")}
            />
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
              <DataTable
                name="tokens"
                rows={rows}
                rowKey={(token) => token.id}
                columns={[
                  { title: "Name", cell: (token) => token.name },
                  { title: "Ends in", cell: (token) => <Code>{token.ending}</Code> },
                  { title: "Created", wide: true, cell: (token) => <Age of={token.created_at} /> },
                  {
                    title: "Last used",
                    cell: (token) => (token.last_used_at ? <Age of={token.last_used_at} /> : "never"),
                  },
                  { title: "Actions", header: null, numeric: true, cell: (token) => <Revoke token={token} /> },
                ]}
              />
            ) : (
              <Empty title="You have no tokens" about="Name one after the place where it will be used." />
            )
          }
        </Loaded>
      </Card>
    </Page>
  );
}
