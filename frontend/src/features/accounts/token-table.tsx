import { Code, Text } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { Age, Aside, Status } from "@/components/ui/values";

type Token = Schemas["TokenOut"];

function Revoke({ token }: { token: Token }) {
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

export function TokenTable({ tokens, withOwners }: { tokens: Token[]; withOwners?: boolean }) {
  return (
    <DataTable
      name={withOwners ? "other people’s tokens" : "tokens"}
      rows={tokens}
      rowKey={({ id }) => id}
      columns={[
        {
          title: "Name",
          cell: ({ name, user }) => (
            <>
              <Text>{name}</Text>
              {withOwners && <Aside>{user.username}</Aside>}
            </>
          ),
        },
        { title: "Scope", cell: ({ scope }) => scope },
        { title: "Ends in", wide: true, cell: ({ ending }) => <Code>{ending}</Code> },
        { title: "Created", wide: true, cell: ({ created_at }) => <Age of={created_at} /> },
        { title: "Last used", wide: true, cell: ({ last_used_at: at }) => (at ? <Age of={at} /> : "never") },
        {
          title: "Expires",
          cell: ({ expired, expires_at: at }) =>
            expired ? <Status look="stopped">Expired</Status> : at ? <Age of={at} /> : "never",
        },
        { title: "Actions", header: null, numeric: true, cell: (token) => <Revoke token={token} /> },
      ]}
    />
  );
}
