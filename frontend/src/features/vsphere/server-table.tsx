import { DataTable } from "@/components/ui/data-table";
import { ButtonLink, TextLink } from "@/components/ui/links";
import { Aside } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { State } from "@/features/hosts/host-status";
import { listed } from "@/lib/words";
import type { Server } from "./queries";

export function ServerTable({ servers }: { servers: Server[] }) {
  const admin = useIsAdmin();
  return (
    <DataTable
      name="vSphere servers"
      rows={servers}
      rowKey={(server) => server.id}
      columns={[
        {
          title: "Server",
          cell: ({ name, address, report }) => (
            <>
              <TextLink to="/vsphere/$server" params={{ server: name }} fw={500}>
                {name}
              </TextLink>
              <Aside>{listed(address, report?.product)}</Aside>
            </>
          ),
        },
        { title: "State", cell: ({ state, checking }) => <State state={state} checking={checking} /> },
        admin && {
          title: "Actions",
          header: null,
          numeric: true,
          wide: true,
          cell: ({ name }) => (
            <ButtonLink to="/vsphere/$server" params={{ server: name }} variant="default" size="compact-xs">
              Pick hosts
            </ButtonLink>
          ),
        },
      ]}
    />
  );
}
