import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog-button";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Empty, Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { CommandForm } from "@/features/commands/command-form";
import { shellCommand } from "@/lib/shell";

function Actions({ command }: { command: Schemas["CommandOut"] }) {
  const params = { path: { command: command.name } };
  const remove = useAction(
    () => unwrap(api.DELETE("/api/v1/commands/{command}", { params })),
    ["commands", "workloads"],
  );
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      <ButtonLink to="/launch" search={{ workload: command.name }} variant="default" size="compact-xs">
        Launch
      </ButtonLink>
      <DialogButton label="Edit" title={`Edit ${command.name}`} size="compact-xs">
        {(close) => <CommandForm of={command} onDone={close} />}
      </DialogButton>
      <ConfirmButton
        small
        label="Remove"
        question={`Remove the command ${command.name}?`}
        consequence="It can no longer be launched. Its runs keep their results."
        action={remove}
      />
    </Group>
  );
}

export default function CommandsTab() {
  const query = useQuery({ queryKey: ["commands"], queryFn: () => unwrap(api.GET("/api/v1/commands")) });
  return (
    <Section
      title="Commands"
      about="Programs of your own, which are launched like any other workload."
      actions={
        query.data && (
          <DialogButton label="Define a command" title="Define a command" variant="filled">
            {(close) => <CommandForm onDone={close} />}
          </DialogButton>
        )
      }
    >
      <Loaded query={query}>
        {(commands) =>
          commands.length ? (
            <DataTable
              name="commands"
              rows={commands}
              rowKey={({ name }) => name}
              columns={[
                {
                  title: "Name",
                  cell: ({ name, definition }) => (
                    <>
                      <Text fw={500}>{name}</Text>
                      <Aside>{definition.title}</Aside>
                    </>
                  ),
                },
                {
                  title: "Runs",
                  wide: true,
                  cell: ({ definition }) => (
                    <Text ff="monospace" size="xs" lineClamp={2}>
                      {shellCommand([definition.run.argv])}
                    </Text>
                  ),
                },
                { title: "Actions", header: null, cell: (command) => <Actions command={command} /> },
              ]}
            />
          ) : (
            <Empty
              title="No command yet"
              about="Define one for a benchmark that pmemdash does not know, such as VMmark."
            />
          )
        }
      </Loaded>
    </Section>
  );
}
