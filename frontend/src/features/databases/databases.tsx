import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog-button";
import { IconPlus } from "@/components/ui/icons";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import type { Target } from "@/features/hosts/queries";
import { listed } from "@/lib/words";
import { DatabaseForm } from "./database-form";
import { type Database, databasesQuery, DBMS } from "./queries";

function Actions({ target, database }: { target: Target; database: Database }) {
  const params = { path: { target: target.id, database: database.name } };
  const remove = useAction(
    () => unwrap(api.DELETE("/api/v1/targets/{target}/databases/{database}", { params })),
    ["databases"],
  );
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      <DialogButton label="Edit" title={`Edit ${database.name}`} size="compact-xs">
        {(close) => <DatabaseForm target={target} of={database} onDone={close} />}
      </DialogButton>
      <ConfirmButton
        small
        label="Remove"
        question={`Remove the database ${database.name}?`}
        consequence="Benchmarks may no longer use it, and its passwords are forgotten. Nothing on the server is touched."
        action={remove}
      />
    </Group>
  );
}

export function Databases({ target }: { target: Target }) {
  const admin = useIsAdmin();
  const query = useQuery(databasesQuery(target.name));
  return (
    <Section
      title="Existing databases"
      about="Benchmarks may create and drop their tables in these."
      actions={
        admin && (
          <DialogButton
            label="Add a database"
            title={`Add a database of ${target.name}`}
            size="xs"
            leftSection={<IconPlus size={14} />}
          >
            {(close) => <DatabaseForm target={target} onDone={close} />}
          </DialogButton>
        )
      }
    >
      <Loaded query={query}>
        {(databases) =>
          databases.length ? (
            <DataTable
              name="databases"
              rows={databases}
              rowKey={({ name }) => name}
              columns={[
                {
                  title: "Name",
                  cell: ({ name, dbms, config }) => (
                    <>
                      <Text fw={500}>{name}</Text>
                      <Aside>{listed(DBMS[dbms], config)}</Aside>
                    </>
                  ),
                },
                {
                  title: "Login",
                  cell: ({ username, address, port, database }) =>
                    listed(`${username} at ${address ?? target.name}:${port}`, database),
                },
                {
                  title: "Volumes",
                  wide: true,
                  cell: ({ volumes }) => listed(...Object.entries(volumes).map((pair) => pair.join(" on "))),
                },
                admin && {
                  title: "Actions",
                  header: null,
                  cell: (database) => <Actions target={target} database={database} />,
                },
              ]}
            />
          ) : (
            <Text c="dimmed">None yet. HammerDB needs one; sysbench and pgbench can start a private server.</Text>
          )
        }
      </Loaded>
    </Section>
  );
}
