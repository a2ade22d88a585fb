import { Group, Text } from "@mantine/core";
import { DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Aside } from "@/components/ui/values";
import { ReservationWords } from "@/features/queue/reservations";
import { count } from "@/lib/numbers";
import { describeLogin, kindName } from "./facts";
import { Holder, HostStatus } from "./host-status";
import type { Host } from "./queries";
import { VolumeNames } from "./volumes";

function whereabouts({ ssh, vsphere_server }: Host): string {
  if (vsphere_server) return `through ${vsphere_server}`;
  return ssh ? describeLogin(ssh) : "the machine that pmemdash runs on";
}

function Offers({ host }: { host: Host }) {
  if (host.kind === "native") return <VolumeNames volumes={host.targets.flatMap((target) => target.volumes)} />;
  if (!host.targets.length) return <Aside>No guest is a target yet</Aside>;
  return (
    <Group gap="0 14px">
      {host.targets.map(({ name }) => (
        <TextLink key={name} to="/targets/$target" params={{ target: name }}>
          {name}
        </TextLink>
      ))}
    </Group>
  );
}

/** The hosts of one machine stand together, under the first one's name for it. */
export function HostTable({ hosts }: { hosts: Host[] }) {
  const rows = hosts.toSorted((one, other) => one.machine.localeCompare(other.machine, "en", { numeric: true }));
  const leads = (host: Host) => rows.find((one) => one.machine === host.machine) === host;
  return (
    <DataTable
      name="hosts"
      rows={rows}
      rowKey={(host) => host.id}
      pageSize={25}
      searchText={(host) => `${host.name} ${host.machine} ${host.site} ${kindName(host)} ${whereabouts(host)}`}
      columns={[
        {
          title: "Machine",
          wide: true,
          cell: (host) =>
            leads(host) ? (
              <>
                <Text>{host.machine}</Text>
                <Aside>
                  <Holder hold={host.hold} />
                </Aside>
              </>
            ) : (
              <Aside>also on {host.machine}</Aside>
            ),
        },
        {
          title: "Host",
          cell: (host) => (
            <>
              <TextLink to="/hosts/$host" params={{ host: host.name }} fw={500}>
                {host.name}
              </TextLink>
              <Aside>
                {kindName(host)} · {whereabouts(host)}
              </Aside>
            </>
          ),
        },
        {
          title: "State",
          cell: (host) => (
            <>
              <HostStatus host={host} />
              {host.reservations.slice(0, 2).map((one) => (
                <Aside key={one.id}>
                  <ReservationWords of={one} />
                </Aside>
              ))}
              {host.leftover_count > 0 && <Aside>{count(host.leftover_count, "leftover")}</Aside>}
            </>
          ),
        },
        { title: "Volumes or guests", wide: true, cell: (host) => <Offers host={host} /> },
      ]}
    />
  );
}
